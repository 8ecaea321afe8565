# Turns FORESHORE_SETS and the like, which docs/c.md describes, into CHOICE_FLAGS.
comma := ,
choice_words = $(strip $(shell echo '$(subst ',,$(1))' | tr 'A-Z$(comma);' 'a-z  '))
choice_is_on = $(filter-out 0 n no off false,$(call choice_words,$(1)))
choice_check = $(if $(1),$(error $(2) names $(1). Choose from: $(3)))
choice_unless_all = $(if $(filter all,$(1)),,$(1))
# $(call choose,VARIABLE,known names) is the names in that variable, or nothing for all of them.
choose = $(call choice_check,$(filter-out all $(2),$(call choice_words,$($(1)))),$(1),$(2))$(call choice_unless_all,$(call choice_words,$($(1))))

KNOWN_SETS := $(patsubst crypto_nike/%/set.h,%,$(filter-out %/common/set.h,$(wildcard crypto_nike/*/set.h)))
KNOWN_BACKENDS := $(sort $(call choice_words,$(shell \
	sed -n 's/.*FORESHORE_NO_\([A-Z0-9]*\).*/\1/p' lib/api/backend_table.h)))
CHOSEN_SETS := $(call choose,FORESHORE_SETS,$(KNOWN_SETS))
CHOSEN_BACKENDS := $(call choose,FORESHORE_BACKENDS,$(KNOWN_BACKENDS))

LEFT_OUT := $(if $(CHOSEN_BACKENDS),$(filter-out $(CHOSEN_BACKENDS),$(KNOWN_BACKENDS))) \
	$(if $(call choice_is_on,$(FORESHORE_NO_MALLOC)),malloc) \
	$(if $(call choice_is_on,$(FORESHORE_NO_SYSTEM_RANDOM)),system_random)
CHOICE_FLAGS := $(if $(CHOSEN_SETS),-DFORESHORE_CHOOSE_SETS $(CHOSEN_SETS:%=-DFORESHORE_SET_%)) \
	$(addprefix -DFORESHORE_NO_,$(shell echo $(LEFT_OUT) | tr a-z A-Z))

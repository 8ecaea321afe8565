# Turns FORESHORE_SETS and the like, which docs/c.md describes, into CHOICE_FLAGS.
comma := ,
choice_words = $(filter-out all,$(shell echo '$(subst ',,$(1))' | tr 'A-Z$(comma);' 'a-z  '))
choice_check = $(if $(filter-out $(3),$(2)),$(error $(1) names $(filter-out $(3),$(2)). Choose from: $(3)))
choice_is_on = $(filter 1 on yes true,$(call choice_words,$(1)))

KNOWN_SETS := $(patsubst crypto_nike/%/set.h,%,$(filter-out %/common/set.h,$(wildcard crypto_nike/*/set.h)))
KNOWN_BACKENDS := $(sort $(call choice_words,$(shell \
	sed -n 's/.*FORESHORE_NO_\([A-Z0-9]*\).*/\1/p' lib/api/backend_table.h)))
CHOSEN_SETS := $(call choice_words,$(FORESHORE_SETS))
CHOSEN_BACKENDS := $(call choice_words,$(FORESHORE_BACKENDS))
$(call choice_check,FORESHORE_SETS,$(CHOSEN_SETS),$(KNOWN_SETS))
$(call choice_check,FORESHORE_BACKENDS,$(CHOSEN_BACKENDS),$(KNOWN_BACKENDS))

LEFT_OUT := $(if $(CHOSEN_BACKENDS),$(filter-out $(CHOSEN_BACKENDS),$(KNOWN_BACKENDS))) \
	$(if $(call choice_is_on,$(FORESHORE_NO_MALLOC)),malloc) \
	$(if $(call choice_is_on,$(FORESHORE_NO_SYSTEM_RANDOM)),system_random)
CHOICE_FLAGS := $(if $(CHOSEN_SETS),-DFORESHORE_CHOOSE_SETS $(CHOSEN_SETS:%=-DFORESHORE_SET_%)) \
	$(addprefix -DFORESHORE_NO_,$(shell echo $(LEFT_OUT) | tr a-z A-Z))

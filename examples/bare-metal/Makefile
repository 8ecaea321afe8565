# An exchange on a Cortex-M4 with no heap and no system. `make run` runs it under QEMU.
# On Debian it needs gcc-arm-none-eabi, libnewlib-arm-none-eabi and qemu-system-arm.
ROOT = ../..
BUILD ?= $(abspath $(ROOT))/build/bare-metal
SET ?= highctidh512
TOOLS = arm-none-eabi-
FLAGS = -mcpu=cortex-m4 -mthumb -Os -fno-pic -ffunction-sections -fdata-sections

.PHONY: firmware run
firmware:
	$(MAKE) -C $(ROOT) static BUILD=$(BUILD) CC=$(TOOLS)gcc AR=$(TOOLS)ar CFLAGS='$(FLAGS)' \
		FORESHORE_SETS=$(SET) FORESHORE_NO_MALLOC=1 FORESHORE_NO_SYSTEM_RANDOM=1
	$(TOOLS)gcc $(FLAGS) -Wall -Wextra -DSET=$(SET) -I$(ROOT)/lib/include main.c board.c \
		$(BUILD)/libforeshore.a -nostartfiles -T board.ld -Wl,--gc-sections -o $(BUILD)/firmware.elf

run: firmware
	qemu-system-arm -machine mps2-an386 -nographic -semihosting -kernel $(BUILD)/firmware.elf

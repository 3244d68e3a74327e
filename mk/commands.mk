# Links the commands that exist so far.
PRESENT := $(shell cat src/cli/*.c | sed -n 's/^const struct command \(command_[a-z_]*\) .*/\1/p')
LISTED := $(shell grep -o 'command_[a-z_]*' src/cli/commands.h)
$(BIN)/rouse: LIBS += $(addprefix -u ,$(filter $(LISTED),$(PRESENT)))
LIBS += -Wl,--unresolved-symbols=ignore-in-object-files -no-pie

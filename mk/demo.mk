.PHONY: demo

demo:
	@mk/install-packages build demo
	@+$(MAKE) -s $(PARALLEL) all build/standin/claude
	@ROUSE_BIN="$$(realpath $(BIN))" tests/demo/night

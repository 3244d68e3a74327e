# The real server for tests/live/ntfy.bats. Without it that file fails, and the others still run.
.PHONY: ntfy-server

test-live: ntfy-server

ntfy-server:
	-@$(if $(filter %/ntfy.bats,$(LIVE)),tests/live/install-ntfy build/ntfy)

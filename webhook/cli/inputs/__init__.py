"""Reading what a command is given: manifests, state, configuration and policies."""

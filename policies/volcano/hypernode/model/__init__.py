"""The tree that Volcano's scheduler builds from HyperNodes and Nodes."""

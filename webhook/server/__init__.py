"""The admission server: wire format, routes, probes, metrics and shutdown."""

"""What KAITO's controllers do at start. Each module names the upstream files that it follows."""

"""What Karpenter and its providers do. Each module names the upstream files that it follows."""

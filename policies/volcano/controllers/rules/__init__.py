"""The rules of Volcano's Deployment and ConfigMaps."""

"""A model of Volcano's topology discovery. The rules about its ConfigMap are in the family `volcano`."""

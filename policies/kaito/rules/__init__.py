"""The rules on KAITO's Deployments and Workspaces, and on the NodeClasses that KAITO uses."""

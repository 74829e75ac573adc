"""Users' CEL policies, and CRD schemas applied offline."""

from policies.engine import Family

FAMILY = Family(name="karmada", policies=())

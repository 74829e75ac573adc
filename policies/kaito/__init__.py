from policies.engine import Family

FAMILY = Family(name="kaito", policies=())

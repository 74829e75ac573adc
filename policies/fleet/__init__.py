from policies.engine import Family

FAMILY = Family(name="fleet", policies=())

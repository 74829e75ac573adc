from policies.engine import Family

FAMILY = Family(name="nodeclass", policies=())

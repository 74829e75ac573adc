from policies.engine import Family

HYPERNODE_FAMILY = Family(name="hypernode", policies=())
FAMILY = Family(name="volcano", policies=())

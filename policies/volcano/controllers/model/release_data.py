"""What each minor release of Volcano's controller manager adds to the one before it."""

# Older releases have neither flag, and always run the controllers of this one.
FIRST_WITH_FLAGS = (1, 10)
# Older releases exit if `*` is one of several items.
FIRST_WITH_STAR_IN_LIST = (1, 14)

# The same shape as `families.volcano.releases` in the configuration.
ADDITIONS = {
    "v1.10": {
        "controllers": [
            "gc-controller",
            "job-controller",
            "jobflow-controller",
            "jobtemplate-controller",
            "pg-controller",
            "queue-controller",
        ],
        "gates": [
            "AllAlpha",
            "AllBeta",
            "CSIStorage",
            "PodDisruptionBudgetsSupport",
            "PriorityClass",
            "QueueCommandSync",
            "ResourceTopology",
            "VolcanoJobSupport",
            "WorkLoadSupport",
        ],
    },
    "v1.11": {},
    "v1.12": {"controllers": ["hyperNode-controller"]},
    "v1.13": {"controllers": ["cronjob-controller"], "gates": ["CronVolcanoJobSupport"]},
    "v1.14": {"controllers": ["colocation-config-controller"], "offByDefault": ["sharding-controller"]},
    "v1.15": {"gates": ["SchedulingGatesQueueAdmission"]},
}

# The flags that take no value, and so never take the next argument.
SWITCHES = (
    "add-dir-header",
    "alsologtostderr",
    "enable-healthz",
    "enable-metrics",
    "enable-node-event-trigger",
    "inherit-owner-annotations",
    "leader-elect",
    "legacy-stderr-threshold-behavior",
    "logtostderr",
    "one-output",
    "skip-headers",
    "skip-log-headers",
    "version",
)

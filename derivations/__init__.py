"""The catalogue: one result to a file, each a `Derivation` called `d`."""

CONTENTS = {
    "ridge": (
        "Ridge regression",
        ["closed_form", "dual_form", "bias_variance", "bias", "variance"],
    ),
}
"""For each subject, its title and its files in reading order."""

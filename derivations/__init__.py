"""The catalogue: one result to a file, each a `Derivation` called `d`."""

CONTENTS = {
    "ridge": (
        "Ridge regression",
        "closed_form dual_form gaussian_prior features bias_variance bias variance small_penalty "
        "many_samples marchenko_pastur",
    ),
    "classification": (
        "Linear classification",
        "error_angle labels splitting fixed_teacher opper_kinzel limit logistic",
    ),
    "lasso": (
        "The lasso",
        "norms holder zeros basic_inequality decomposability cone error_bound gaussian_maximum "
        "noise restricted_convexity recovery theorem large_penalty sample_size",
    ),
    "gaussian": (
        "Gaussian processes and random matrices",
        "norm comparison largest_singular_value smallest_singular_value",
    ),
    "persistence": ("Persistence", "risk holder_step excess_risk moments confidence rate"),
    "pca": ("Principal components", "variance approximation projection"),
}
"""For each subject, its title and its files in reading order."""

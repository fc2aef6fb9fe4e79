"""The recommended method: the GPLVM on preprocessed columns, combined with other components."""

from support.language_models import harness, server  # noqa: F401

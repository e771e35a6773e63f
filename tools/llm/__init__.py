"""Chat models, local or served, each behind `LanguageModel`."""

"""What keeps calls accountable: the audit chain, redaction and the policy."""

"""Claims about every law: small laws with finite support, built to meet the assumptions exactly."""

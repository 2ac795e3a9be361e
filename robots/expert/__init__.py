"""The two upper tiers, which play for the expected settlement. Only they need NumPy."""

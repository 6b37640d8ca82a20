"""What each feature keeps for one machine: small objects that run no hook and know no machine."""

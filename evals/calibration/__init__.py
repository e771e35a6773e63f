"""Fits the default preset's probes and weights on the public sets' dev files: python -m dkfnd.evals.calibration"""

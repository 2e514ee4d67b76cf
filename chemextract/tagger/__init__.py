"""The subword and character BiLSTM-CRF: encoding, network, training step and prediction."""

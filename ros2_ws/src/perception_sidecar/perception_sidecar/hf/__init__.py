"""Any object detector of transformers, from the hub or a folder: `XIAO_HEI_DETECTOR=hf:NAME`."""

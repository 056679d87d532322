import os

from perception_sidecar.devices import on_gpu


def test_a_gpu_that_cannot_be_used_is_named_in_one_line(tmp_path, monkeypatch, caplog):
    (tmp_path / "nvidia-smi").touch(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    def out_of_memory():  # for a machine whose GPU works
        raise RuntimeError("CUDA out of memory.\nTried to allocate 20 MiB")

    assert on_gpu(out_of_memory) is None
    (line,) = caplog.messages
    assert line.startswith("The GPU cannot be used (") and "\n" not in line


def test_a_gpu_that_is_hidden_is_not_spoken_of(monkeypatch, caplog):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert on_gpu(lambda: "cuda") is None and not caplog.messages

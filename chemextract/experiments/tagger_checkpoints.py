"""Orbax checkpoints of a training run, one for the last finished epoch."""

from pathlib import Path
from typing import Any, Self

import orbax.checkpoint as ocp

from chemextract.errors import UsageError

FORMAT_VERSION = 1

History = list[dict[str, Any]]


class Checkpoints:
    """Orbax renames a checkpoint into place once it is whole, so no kill leaves half of one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        options = ocp.CheckpointManagerOptions(
            max_to_keep=1, cleanup_tmp_directories=True, enable_async_checkpointing=False
        )
        self._manager = ocp.CheckpointManager(folder.resolve() / "epochs", options=options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._manager.close()

    def save(self, arrays: Any, history: History) -> None:
        record = {"format_version": FORMAT_VERSION, "history": history}
        items = ocp.args.Composite(
            arrays=ocp.args.StandardSave(arrays), record=ocp.args.JsonSave(record)
        )
        self._manager.save(len(history), args=items)

    def restore(self, fresh: Any) -> tuple[Any, History]:
        """The saved arrays and metrics, or else `fresh` and none."""
        epoch = self._manager.latest_step()
        if epoch is None:
            return fresh, []
        items = ocp.args.Composite(
            arrays=ocp.args.StandardRestore(fresh), record=ocp.args.JsonRestore()
        )
        try:
            saved = self._manager.restore(epoch, args=items)
        except Exception as error:  # Orbax and TensorStore share no narrower type.
            raise UsageError(
                f"{self._folder}: the checkpoint is damaged or does not fit this run; "
                "delete this folder to train from the start."
            ) from error
        if saved.record["format_version"] > FORMAT_VERSION:
            raise UsageError(
                f"{self._folder}: a later chemextract wrote this; upgrade chemextract."
            )
        return saved.arrays, saved.record["history"]

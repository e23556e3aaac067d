"""Start a command that belongs to no kernel: `python -m faintpraise.form.detach LOG COMMAND...`.

On Windows, a kernel that shuts down ends all its descendants. This process prints the command's
id and ends at once, so nothing leads from the kernel to the command.
"""

import subprocess
import sys


def start(log: str, command: list[str]) -> int:
    """Start a command in a session or console of its own, so that it outlives the server's window.

    Args:
        log: The file that gets its output and errors.
        command: The program and its arguments.

    Returns:
        The id of its process.
    """
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    with open(log, "wb") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=flags,
        )
    return process.pid


if __name__ == "__main__":
    print(start(sys.argv[1], sys.argv[2:]))

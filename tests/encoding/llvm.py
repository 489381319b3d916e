"""LLVM's answers for many instructions at once."""

import ctypes
import multiprocessing
import os
import re
import subprocess

from tests.references import llvm_tool

WINDOW = 24
_ERROR = re.compile(r"^<stdin>:(\d+):\d+: error: (.*)$", re.MULTILINE)
_ENCODING = re.compile(r"^case(\d+):\n.*; encoding: \[(.*)\]", re.MULTILINE)


def assemble(gpu, features, lines):
    """For each line its bytes, or the reason for refusing it."""
    if not lines:
        return []
    command = [llvm_tool("llvm-mc"), "-triple=amdgcn", f"-mcpu={gpu}", f"-mattr={features}", "-show-encoding"]
    # After an error LLVM may skip a line, so each instruction gets a label and an empty line of its own.
    source = "".join(f"case{index}:\n{line}\n\n" for index, line in enumerate(lines))
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        half = len(lines) // 2
        return (
            assemble(gpu, features, lines[:half]) + assemble(gpu, features, lines[half:])
            if half
            else ["crash"]
        )
    errors = {(int(number) - 1) // 3: message for number, message in _ERROR.findall(done.stderr)}
    encodings = {int(index): _bytes(listed) for index, listed in _ENCODING.findall(done.stdout)}
    return [errors.get(index) or encodings.get(index, "no encoding") for index in range(len(lines))]


def _bytes(listed):
    return bytes(int(byte, 16) for byte in listed.split(",")) if "A" not in listed else "needs a symbol"


def disassemble(gpu, features, windows):
    """For the instruction that each window starts with, its text and size, or None."""
    answers = []
    assert _LIBRARY.LLVMDisasmInstruction, "loaded here, so that a failure is not taken for a crash"
    while len(answers) < len(windows):
        receiver, sender = multiprocessing.Pipe(duplex=False)
        # Some inputs crash LLVM, so it runs in a process of its own, and goes on after the one that did.
        child = os.fork()
        if child == 0:
            try:
                _serve(gpu, features, windows[len(answers) :], sender)
            finally:
                os._exit(0)
        sender.close()
        try:
            while True:
                answers.append(receiver.recv())
        except EOFError:
            os.waitpid(child, 0)
        if len(answers) < len(windows):
            answers.append(None)
    return answers


def _serve(gpu, features, windows, sender):
    import faulthandler

    faulthandler.disable()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    context = _LIBRARY.LLVMCreateDisasmCPUFeatures(
        b"amdgcn-amd-amdhsa", gpu.encode(), features.encode(), None, 0, None, None
    )
    text = ctypes.create_string_buffer(1024)
    for window in windows:
        size = _LIBRARY.LLVMDisasmInstruction(
            context, window.ljust(WINDOW, b"\0"), WINDOW, 0, text, len(text)
        )
        sender.send((" ".join(text.value.decode(errors="replace").split()), size) if size else None)


class _Library:
    """The C interface of llvm-mc's own library, which says where an instruction ends."""

    def __getattr__(self, name):
        folder = os.path.dirname(os.path.dirname(os.path.realpath(llvm_tool("llvm-mc"))))
        library = ctypes.CDLL(os.path.join(folder, "lib", "libLLVM.so"))
        for part in "TargetInfo", "TargetMC", "Disassembler":
            getattr(library, f"LLVMInitializeAMDGPU{part}")()
        pointer, text, number = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_uint64
        create, read = library.LLVMCreateDisasmCPUFeatures, library.LLVMDisasmInstruction
        create.restype, create.argtypes = pointer, [text, text, text, pointer, ctypes.c_int, pointer, pointer]
        read.argtypes = [pointer, text, number, number, text, ctypes.c_size_t]
        self.__dict__.update(LLVMCreateDisasmCPUFeatures=create, LLVMDisasmInstruction=read)
        return self.__dict__[name]


_LIBRARY = _Library()

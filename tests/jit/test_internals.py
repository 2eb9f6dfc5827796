"""What `mixtron.jit` assumes of numba and llvmlite beyond their public interfaces."""

import inspect
import re
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name

import numba
import pytest

import mixtron

# Each name, with the number of parameters that we call or override it with, if that matters.
INTERNALS = {
    "numba.core.caching:NullCache.load_overload": 3,
    "numba.core.caching:NullCache.save_overload": 3,
    "numba.core.compiler:CompileResult._reduce": 1,
    "numba.core.compiler:CompileResult._rebuild": None,
    "numba.core.serialize:dumps": 1,
    "numba.core.codegen:CPUCodegen.magic_tuple": 1,
    "numba.core.compiler_lock:global_compiler_lock": None,
    "numba.core.dispatcher:Dispatcher.compile": 2,
    "numba.core.dispatcher:Dispatcher.typeof_pyval": 2,
    "numba.core.codegen:CPUCodeLibrary._get_compiled_object": 1,
    "numba.core.codegen:CPUCodeLibrary._get_module_for_linking": 1,
    "numba.core.codegen:CPUCodeLibrary.has_dynamic_globals": None,
    "numba.core.funcdesc:FunctionDescriptor.llvm_cpython_wrapper_name": None,
    "numba.core.funcdesc:FunctionDescriptor.env_name": None,
    "numba.core.registry:cpu_target.typing_context.resolve_value_type": 1,
    "numba.core.runtime._nrt_python:c_helpers": None,
    "numba._helperlib:c_helpers": None,
    "numba._dynfunc:c_helpers": None,
    "numba._dynfunc:Environment": None,
    "numba._dynfunc:make_function": None,
    "numba.core.sigutils:normalize_signature": 1,
    "numba.core.cpu:CPUTargetOptions._nrt": None,
    "numba.core.cpu:CPUTargetOptions.no_cpython_wrapper": None,
    "numba.core.cpu:CPUTargetOptions.no_cfunc_wrapper": None,
    "numba.core.cgutils:get_item_pointer": None,
    "numba.core.cgutils:get_or_insert_function": 3,
    "numba.core.cgutils:pack_array": None,
    "numba.core.cgutils:unpack_tuple": None,
    "numba.core.base:BaseContext.make_array": 2,
    "numba.core.base:BaseContext.cast": 5,
    "numba.core.base:BaseContext.populate_array": None,
    "numba.core.base:BaseContext.get_abi_sizeof": 2,
    "llvmlite.binding:get_host_cpu_name": 0,
    "llvmlite.ir:IRBuilder.shuffle_vector": None,
    "llvmlite.ir:IRBuilder.cttz": None,
}
ADVICE = f"in numba {version('numba')} and llvmlite {version('llvmlite')}; adapt src/mixtron/jit/"


@pytest.mark.parametrize(("name", "parameters"), INTERNALS.items())
def test_an_internal_name_is_where_we_use_it(name, parameters):
    try:
        found = resolve_name(name)
    except (ImportError, AttributeError):
        pytest.fail(f"{name} is gone {ADVICE}", pytrace=False)
    if parameters is not None:
        signature = inspect.signature(found)
        assert len(signature.parameters) == parameters, f"{name} takes {signature} {ADVICE}"


def test_dispatchers_and_tuple_types_have_the_attributes_that_we_use():
    dispatcher, some_tuple = numba.njit(lambda: 0), numba.typeof(inspect.Attribute(1, 2, 3, 4))
    assert hasattr(dispatcher, "_cache"), f"a dispatcher has no `_cache` {ADVICE}"
    found = getattr(some_tuple, "instance_class", None)
    assert found is inspect.Attribute, f"a named tuple's type has no `instance_class` {ADVICE}"


def test_kernels_take_no_operation_from_a_module_that_imports_numba():
    package = Path(mixtron.__file__).parent
    slow = [path.stem for path in package.glob("jit/*.py") if "\nfrom numba" in path.read_text()]
    uses = re.compile(rf"^from mixtron\.jit\.({'|'.join(slow)}) import", re.MULTILINE)
    users = {path for path in package.rglob("*.py") if uses.search(path.read_text())}
    assert {path.parent for path in users} == {package / "jit"}, "import from jit/primitives.py"


def test_only_jit_knows_numba():
    package = Path(mixtron.__file__).parent
    uses = re.compile(r"^\s*(import|from) (numba|llvmlite)|\.py_func|\.__wrapped__", re.MULTILINE)
    users = {path.parent for path in package.rglob("*.py") if uses.search(path.read_text())}
    assert users == {package / "jit"}

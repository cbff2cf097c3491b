/* Adds a method that takes its arguments as the interpreter holds them. A Cython `def` with
 * optional arguments first copies and counts each, which shows in a call as short as `strength`. */
#ifndef ZJH_FAST_METHOD_H
#define ZJH_FAST_METHOD_H

#include <Python.h>

typedef PyObject *(*zjh_fast_function)(PyObject *self, PyObject **args, Py_ssize_t count);

/* `definition` must outlive the type. Call it while the module is being imported. */
static int zjh_add_fast_method(PyTypeObject *type, PyMethodDef *definition, const char *name,
                               zjh_fast_function function, const char *doc) {
    *definition = (PyMethodDef){name, (PyCFunction)(void (*)(void))function, METH_FASTCALL, doc};
    PyObject *method = PyDescr_NewMethod(type, definition);
    if (!method) return -1;
    int status = PyDict_SetItemString(type->tp_dict, name, method);
    Py_DECREF(method);
    PyType_Modified(type);
    return status;
}

#endif

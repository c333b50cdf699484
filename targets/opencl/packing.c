/* Prints the packed form of a kernel's parameters. A pointer is still computed as a buffer plus an offset, because
 * NVIDIA's compiler handles pointers made from integers badly. The buffers are all null here, so one is shared. Only
 * those that may need `restrict` are parameters of their own. */
#include "targets/opencl/packing.h"

#include "accc_abi.h"

const char *opencl_buffer(struct printer *printer, const struct schedule *schedule, const struct parameter *parameter)
{
    bool is_restricted =
        schedule->is_apart && (schedule->restricts_stores || !(parameter->flags & ACCC_STORED_THROUGH));
    return FORMAT("__global char *%sbuffer_%s", is_restricted ? "restrict " : "",
                  print_variable(printer, parameter->variable));
}

const char *opencl_pack_parameters(struct printer *printer, const struct device_function *function,
                                   const char *separate, struct text *types)
{
    struct text buffers = {.arena = printer->arena};
    text_add(types, "#ifdef ACC_NVIDIA\ntypedef struct {\n    acc_launch shape;\n    acc_globals addresses;\n");
    PRINT(printer, "#ifdef ACC_NVIDIA\nconst acc_launch acc_shape = acc_packed.shape;");
    PRINT(printer, "const acc_globals acc_addresses = acc_packed.addresses;");
    FOR_EACH (parameter, function->kernel->parameters) {
        const char *name = print_variable(printer, parameter->variable);
        if (parameter->kind == ACCC_PARAMETER_VALUE) {
            const char *declarator =
                print_declarator(printer, type_unqualified(printer->arena, parameter->variable->type), name);
            text_format(types, "    %s __attribute__((packed, aligned(8)));\n", declarator);
            PRINT(printer, "%s = acc_packed.%s;", declarator, name);
        } else {
            text_format(types, "    long %s;\n", name);
            PRINT(printer, "long offset_%s = acc_packed.%s;", name, name);
            if (function->schedule->is_apart && parameter->flags & ACCC_FOLLOWED)
                text_format(&buffers, ",\n    %s", opencl_buffer(printer, function->schedule, parameter));
            else
                PRINT(printer, "__global char *buffer_%s = acc_origin;", name);
        }
    }
    PRINT(printer, "#endif");
    text_format(types, "} packed_%s;\n#endif\n", function->symbol);
    return FORMAT(
        "#ifdef ACC_NVIDIA\n    __global char *acc_origin, __global char *acc_scratch, packed_%s acc_packed%s)\n"
        "#else\n    %s)\n#endif",
        function->symbol, text_string(&buffers), separate);
}

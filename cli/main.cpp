#include "cli/commands/commands.h"
#include "cli/program.h"

int main(int argc, char** argv) { return bydiv::run_program(bydiv::all_commands(), argc, argv); }

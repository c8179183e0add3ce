# cmake -DRULES_DIR=... -DOUTPUT=... -P EmbedRules.cmake
# Writes the definition of builtinTables(), with each table as a raw string.

file(GLOB tables "${RULES_DIR}/*.rules")
set(code "#include \"rules/builtin_tables.h\"\n\nusing namespace std::string_view_literals;\n\n")
string(APPEND code "static constexpr musaport::BuiltinTable tables[] = {\n")
foreach(table IN LISTS tables)
  get_filename_component(family "${table}" NAME_WE)
  file(READ "${table}" text)
  string(APPEND code "{\"${family}\"sv, R\"musaport(${text})musaport\"sv},\n")
endforeach()
string(APPEND code "};\n\n"
  "std::span<const musaport::BuiltinTable> musaport::builtinTables() { return tables; }\n")
file(WRITE "${OUTPUT}" "${code}")

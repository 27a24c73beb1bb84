/** The languages that are split at declarations. */

export interface Grammar {
  /** In @vscode/tree-sitter-wasm. */
  file: string;
  extensions: string[];
  /** The types of node that declare a name. What is inside one is not looked at, unless it is also in `owners`. */
  declarations: string[];
  /** Those whose members are declarations too. */
  owners: string[];
  /** Those that only wrap or group declarations. */
  wrappers: string[];
}

const words = (text: string): string[] => text.split(/\s+/);

const SCRIPT = {
  declarations: words(`function_declaration generator_function_declaration class_declaration abstract_class_declaration
    interface_declaration type_alias_declaration enum_declaration variable_declarator method_definition
    public_field_definition assignment_expression`),
  owners: words("class_declaration abstract_class_declaration internal_module"),
  wrappers: words(`export_statement ambient_declaration lexical_declaration variable_declaration class_body
    expression_statement statement_block`),
};

export const GRAMMARS: Grammar[] = [
  { file: "tree-sitter-typescript.wasm", extensions: words("ts mts cts"), ...SCRIPT },
  // TSX holds all of JavaScript, and C++ nearly all of C.
  { file: "tree-sitter-tsx.wasm", extensions: words("tsx js jsx mjs cjs"), ...SCRIPT },
  {
    file: "tree-sitter-python.wasm",
    extensions: words("py pyi"),
    declarations: words("function_definition class_definition assignment"),
    owners: words("class_definition"),
    wrappers: words("decorated_definition expression_statement block if_statement else_clause try_statement"),
  },
  {
    file: "tree-sitter-go.wasm",
    extensions: words("go"),
    declarations: words("function_declaration method_declaration type_spec type_alias const_spec var_spec"),
    owners: [],
    wrappers: words("type_declaration const_declaration var_declaration var_spec_list"),
  },
  {
    file: "tree-sitter-rust.wasm",
    extensions: words("rs"),
    declarations: words(`function_item struct_item enum_item union_item trait_item type_item const_item static_item
      macro_definition`),
    owners: words("impl_item trait_item mod_item"),
    wrappers: words("declaration_list"),
  },
  {
    file: "tree-sitter-java.wasm",
    extensions: words("java"),
    declarations: words(`class_declaration interface_declaration enum_declaration record_declaration
      annotation_type_declaration method_declaration field_declaration`),
    owners: words("class_declaration interface_declaration enum_declaration record_declaration"),
    wrappers: words("class_body interface_body enum_body enum_body_declarations"),
  },
  {
    file: "tree-sitter-cpp.wasm",
    extensions: words("c h cc cpp cxx hh hpp hxx"),
    declarations: words(`function_definition class_specifier struct_specifier union_specifier enum_specifier
      type_definition alias_declaration preproc_def preproc_function_def`),
    owners: words("class_specifier struct_specifier namespace_definition"),
    wrappers: words(`template_declaration linkage_specification declaration_list field_declaration_list preproc_if
      preproc_ifdef preproc_else preproc_elif`),
  },
];

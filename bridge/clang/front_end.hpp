/* The C++ side of front_end.h, for the plugin's entry. */
#ifndef HEDDLE_BRIDGE_CLANG_FRONT_END_HPP
#define HEDDLE_BRIDGE_CLANG_FRONT_END_HPP

#include "bridge/clang/front_end.h"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Preprocessor.h>

struct BridgeFrontEnd {
    clang::Preprocessor &source;
    clang::ASTContext &context;
    std::vector<clang::Token> code;
    clang::SourceLocation last_inserted; /* until the parser has been given that token */
    std::string text;
};

/* Appends the tokens of `text`, as bridge_add_code does. */
void lex_code(clang::Preprocessor &source, const std::string &text, clang::SourceLocation at, bool is_spelt_there,
              std::vector<clang::Token> &code);

BridgeSyntax *wrap_syntax(clang::Stmt *statement);

#endif

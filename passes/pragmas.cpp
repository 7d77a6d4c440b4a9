/* The Clang plugin that reads `#pragma heddle`. It is a library of its own, since `opt` and `lld` lack Clang's symbols.
 *
 * Each pragma becomes `if (never) { __builtin_annotation(&variable, "heddle:CLAUSE"); } else` before its statement.
 * Clang then checks the names, transform/pragmas.c reads the annotations, and any optimizer drops them unread. */
#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace
{
constexpr StringRef operators[] = {"+", "*", "&", "|", "^", "min", "max"};

/* The warnings that the added code could cause. */
constexpr StringRef muted_groups[] = {"dangling-else", "old-style-cast", "unreachable-code-aggressive", "unused-value"};

template <unsigned size> DiagnosticBuilder error_at(Preprocessor &source, SourceLocation at, const char (&format)[size])
{
    return source.Diag(at, source.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, format));
}

/* One line, as it is turned into code. */
struct Pragma {
    Preprocessor &source;
    SourceLocation location;
    Token token = {};
    std::vector<Token> code;
    llvm::StringSet<> copied_names;
    bool needs_loop = false;

    void add_code(const std::string &text)
    {
        Token piece = {};
        source.CreateString(text, piece);
        const char *start = source.getSourceManager().getCharacterData(piece.getLocation());
        Lexer lexer(piece.getLocation(), source.getLangOpts(), start, start, start + text.size());
        for (lexer.LexFromRawLexer(piece); piece.isNot(tok::eof); lexer.LexFromRawLexer(piece)) {
            if (piece.is(tok::raw_identifier))
                source.LookUpIdentifierInfo(piece);
            piece.setLocation(source.getSourceManager().createExpansionLoc(piece.getLocation(), location, location,
                                                                           piece.getLength()));
            code.push_back(piece);
        }
    }

    bool take(tok::TokenKind kind)
    {
        const bool is_there = token.is(kind);
        if (is_there)
            source.Lex(token);
        return is_there;
    }

    bool expected(const char *what)
    {
        error_at(source, token.getLocation(), "expected %0 in '#pragma heddle'") << what;
        return false;
    }

    bool read_variables(const std::string &opening, bool are_copied)
    {
        do {
            if (token.isNot(tok::identifier))
                return expected("the name of a variable");
            const StringRef name = token.getIdentifierInfo()->getName();
            if (are_copied && !copied_names.insert(name).second) {
                error_at(source, token.getLocation(), "'%0' is named twice in '#pragma heddle'") << name;
                return false;
            }
            add_code("__builtin_annotation((unsigned long)&");
            code.push_back(token);
            add_code(", \"heddle:" + opening + name.str() + ")\");");
            source.Lex(token);
        } while (take(tok::comma));
        return take(tok::r_paren) || expected("',' or ')'");
    }

    bool read_reduction()
    {
        const std::string spelling = source.getSpelling(token);
        if (!is_contained(operators, spelling))
            return expected("one of the operators + * & | ^ min max");
        source.Lex(token);
        return take(tok::colon) ? read_variables("reduction(" + spelling + ":", true) : expected("':'");
    }

    bool read_clause()
    {
        const std::string name = token.is(tok::eod) ? "" : source.getSpelling(token);
        const bool has_variables = name == "private" || name == "reduction";
        if (!has_variables && name != "independent" && name != "sequential" && name != "region")
            return expected("'independent', 'private', 'reduction', 'sequential' or 'region'");
        needs_loop |= name != "region";
        source.LexUnexpandedToken(token);
        if (!has_variables && (name != "independent" || token.isNot(tok::l_paren))) {
            add_code("__builtin_annotation(0, \"heddle:" + name + "\");");
            return true;
        }
        if (token.isNot(tok::l_paren))
            return expected("'('");
        source.LexUnexpandedToken(token);
        return name == "reduction" ? read_reduction() : read_variables(name + "(", has_variables);
    }

    bool read(bool is_optimized)
    {
        /* Clang emits nothing behind a plain 0, which suits only code that Heddle leaves alone. */
        const std::string never = source.getLangOpts().CPlusPlus
                                      ? "!__builtin_is_constant_evaluated() && __builtin_unpredictable(0)"
                                      : "__builtin_unpredictable(0)";
        add_code("if (" + (is_optimized ? never : "0") + ") {");
        source.LexUnexpandedToken(token);
        do {
            if (!read_clause())
                return false;
        } while (take(tok::comma) || token.isNot(tok::eod));
        add_code("} else");
        return true;
    }
};

struct Handler : PragmaHandler {
    bool is_optimized;
    SourceLocation waiting; /* of the pragma whose statement is still to come */
    bool needs_loop = false;

    explicit Handler(bool optimizes) : PragmaHandler("heddle"), is_optimized(optimizes)
    {
    }

    void check_statement(Preprocessor &source, const Token &first)
    {
        if (waiting.isInvalid() || first.is(tok::annot_pragma_loop_hint))
            return;
        if (!first.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do) && (needs_loop || first.isNot(tok::l_brace)))
            error_at(source, waiting, "'#pragma heddle' must stand right before a loop%select{ or a block|}0")
                << needs_loop;
        waiting = {};
        needs_loop = false;
    }

    void HandlePragma(Preprocessor &source, PragmaIntroducer /*unused*/, Token &name) override
    {
        Pragma pragma = {source, name.getLocation()};
        if (!pragma.read(is_optimized))
            return;
        DiagnosticsEngine &diagnostics = source.getDiagnostics();
        diagnostics.pushMappings(pragma.location);
        for (const StringRef group : muted_groups)
            diagnostics.setSeverityForGroup(diag::Flavor::WarningOrError, group, diag::Severity::Ignored,
                                            pragma.location);
        diagnostics.popMappings(pragma.token.getLocation());
        waiting = pragma.location;
        needs_loop |= pragma.needs_loop;
        /* Tokens that count as reinjected pass the watcher by. */
        source.setTokenWatcher([this, &source](const Token &next) { check_statement(source, next); });
        source.EnterTokenStream(ArrayRef(pragma.code).copy(source.getPreprocessorAllocator()), true, true);
    }
};

/* Under -E no such action runs, so the pragmas stay in the output. */
struct Action : PluginASTAction {
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef /*unused*/) override
    {
        compiler.getPreprocessor().AddPragmaHandler(new Handler(compiler.getCodeGenOpts().OptimizationLevel > 0));
        return std::make_unique<ASTConsumer>();
    }

    bool ParseArgs(const CompilerInstance & /*unused*/, const std::vector<std::string> & /*unused*/) override
    {
        return true;
    }

    ActionType getActionType() override
    {
        return AddBeforeMainAction;
    }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): this is how Clang registers a plugin
const FrontendPluginRegistry::Add<Action> registration("heddle-pragmas", "reads #pragma heddle");

} // namespace

/* The Clang plugin that reads pragmas. It is a library of its own, since `opt` and `lld` lack Clang's symbols.
 * DVMH's directives go to passes/dvmh/.
 *
 * Each `#pragma heddle` becomes `if (never) { __builtin_annotation(&variable, "heddle:CLAUSE"); } else` before its
 * statement. Clang then checks the names, transform/pragmas.c reads the annotations, and any optimizer drops them
 * unread. */
#include "bridge/clang/front_end.hpp"
#include "passes/dvmh/unit.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/MacroArgs.h>

using namespace clang;

namespace
{
constexpr StringRef operators[] = {"+", "*", "&", "|", "^", "min", "max"};

constexpr StringRef openmp_loops[] = {"for", "simd", "loop", "taskloop", "distribute"};

/* The warnings that the added code could cause. */
constexpr StringRef muted_groups[] = {
    "dangling-else", "old-style-cast",      "unreachable-code-aggressive", "unused-value",
    "empty-body",    "global-constructors", "overlength-strings",          "misleading-indentation"};

void mute_warnings(Preprocessor &source, SourceLocation from, SourceLocation to)
{
    DiagnosticsEngine &diagnostics = source.getDiagnostics();
    diagnostics.pushMappings(from);
    for (const StringRef group : muted_groups)
        diagnostics.setSeverityForGroup(diag::Flavor::WarningOrError, group, diag::Severity::Ignored, from);
    diagnostics.popMappings(to);
}

/* Clang emits nothing behind a plain 0, which suits only code that Heddle leaves alone. */
const char *false_condition(const CompilerInstance &compiler)
{
    if (!compiler.getCodeGenOpts().OptimizationLevel)
        return "0";
    return compiler.getLangOpts().CPlusPlus ? "!__builtin_is_constant_evaluated() && __builtin_unpredictable(0)"
                                            : "__builtin_unpredictable(0)";
}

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
        lex_code(source, text, location, false, code);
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

    bool read(const std::string &never)
    {
        add_code("if (" + never + ") {");
        source.LexUnexpandedToken(token);
        if (token.is(tok::identifier) && token.getIdentifierInfo()->isStr("rewrite"))
            return false;
        do {
            if (!read_clause())
                return false;
        } while (take(tok::comma) || token.isNot(tok::eod));
        add_code("} else");
        return true;
    }
};

/* One translation unit. Its handlers outlive the consumer, but are not called after it. */
struct Reading : ASTConsumer {
    BridgeFrontEnd front_end;
    const char *never;
    bool obeys_dvmh;
    std::unique_ptr<DvmhUnit, void (*)(DvmhUnit *)> unit;
    SourceLocation waiting; /* of the `#pragma heddle` whose statement is still to come */
    bool needs_loop = false;
    enum { OUTSIDE, IN_NAME, IN_CLAUSES } openmp_part = OUTSIDE;
    bool awaits_openmp_loop = false;          /* and so nothing may be put before that */
    std::vector<SourceLocation> macro_places; /* of the last `DVM(...)`: its name, its words and its end */

    Reading(CompilerInstance &compiler, bool obeys)
        : front_end{compiler.getPreprocessor(), compiler.getASTContext()}, never(false_condition(compiler)),
          obeys_dvmh(obeys), unit(dvmh_unit_new(&front_end, never, obeys), dvmh_unit_free)
    {
    }

    void check_statement(const Token &first)
    {
        if (waiting.isInvalid() || first.is(tok::annot_pragma_loop_hint))
            return;
        if (!first.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::annot_pragma_openmp) &&
            (needs_loop || first.isNot(tok::l_brace)))
            error_at(front_end.source, waiting, "'#pragma heddle' must stand right before a loop%select{ or a block|}0")
                << needs_loop;
        waiting = {};
        needs_loop = false;
    }

    void follow_openmp(const Token &next)
    {
        const IdentifierInfo *word = next.isAnnotation() ? nullptr : next.getIdentifierInfo();
        if (next.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end))
            openmp_part = next.is(tok::annot_pragma_openmp) ? IN_NAME : OUTSIDE;
        else if (openmp_part == OUTSIDE)
            awaits_openmp_loop = false;
        else if (!word)
            openmp_part = IN_CLAUSES;
        else if (openmp_part == IN_NAME)
            awaits_openmp_loop |= is_contained(openmp_loops, word->getName());
    }

    void watch(const Token &next)
    {
        if (front_end.last_inserted.isValid()) {
            if (next.getLocation() == front_end.last_inserted)
                front_end.last_inserted = {};
            return;
        }
        check_statement(next);
        follow_openmp(next);
        if (obeys_dvmh && !next.isAnnotation())
            dvmh_note_token(unit.get(), next.is(tok::eof) ? "" : front_end.source.getSpelling(next).c_str(),
                            next.getLocation().getRawEncoding());
    }

    void read_assertion(const Token &name)
    {
        Preprocessor &source = front_end.source;
        Pragma pragma = {source, name.getLocation()};
        if (!pragma.read(never) || awaits_openmp_loop)
            return;
        mute_warnings(source, pragma.location, pragma.token.getLocation());
        waiting = pragma.location;
        needs_loop |= pragma.needs_loop;
        /* Tokens that count as reinjected pass the watcher by. */
        source.EnterTokenStream(ArrayRef(pragma.code).copy(source.getPreprocessorAllocator()), true, true);
    }

    void read_directive(const Token &name)
    {
        Preprocessor &source = front_end.source;
        const std::string kind = source.getSpelling(name);
        std::vector<Token> words = {name};
        while (words.back().isNot(tok::eod))
            source.LexUnexpandedToken(words.emplace_back());
        /* The macro needs a comma to pass its argument on unexpanded, and has lost the places of the words. */
        if (kind == "DVM" && words[1].is(tok::comma))
            words.erase(words.begin() + 1);
        const bool is_macro = kind == "DVM" && macro_places.size() == words.size();
        const auto place = [&](size_t index) { return is_macro ? macro_places[index] : words[index].getLocation(); };
        for (size_t i = 1; i + 1 < words.size(); i++)
            dvmh_add_word(unit.get(), source.getSpelling(words[i]).c_str(), place(i).getRawEncoding());
        mute_warnings(source, place(0), place(words.size() - 1));
        dvmh_end_directive(unit.get(), kind.c_str(), place(words.size() - 1).getRawEncoding());
        macro_places.clear();
    }

    void check_declaration(Decl *declaration)
    {
        auto *function = dyn_cast<FunctionDecl>(declaration);
        if (function && function->doesThisDeclarationHaveABody() && !function->isDependentContext())
            dvmh_check_function(unit.get(), wrap_syntax(function->getBody()));
        else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration))
            for (Decl *inner : cast<DeclContext>(declaration)->decls())
                check_declaration(inner);
    }

    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            if (obeys_dvmh)
                check_declaration(declaration);
        return true;
    }
};

struct Handler : PragmaHandler {
    Reading &reading;

    Handler(StringRef name, Reading &unit) : PragmaHandler(name), reading(unit)
    {
    }

    void HandlePragma(Preprocessor & /*unused*/, PragmaIntroducer /*unused*/, Token &name) override
    {
        if (getName() == "heddle")
            reading.read_assertion(name);
        else
            reading.read_directive(name);
    }
};

/* Programs define the older `DVM(...)` as nothing themselves. It gets the meaning from <heddle/dvmh.h> instead. */
struct MacroKeeper : PPCallbacks {
    Reading &reading;
    Preprocessor &source;

    explicit MacroKeeper(Reading &unit) : reading(unit), source(unit.front_end.source)
    {
    }

    void MacroExpands(const Token &name, const MacroDefinition & /*unused*/, SourceRange range,
                      const MacroArgs *arguments) override
    {
        if (!name.getIdentifierInfo()->isStr("DVM") || !arguments || !arguments->getNumMacroArguments())
            return;
        reading.macro_places = {range.getBegin()};
        for (const Token *word = arguments->getUnexpArgument(0); word->isNot(tok::eof); word++)
            reading.macro_places.push_back(word->getLocation());
        reading.macro_places.push_back(range.getEnd());
    }

    void MacroDefined(const Token &name, const MacroDirective *definition) override
    {
        const MacroInfo *given = definition->getMacroInfo();
        if (!name.getIdentifierInfo()->isStr("DVM") || !given->isFunctionLike() || !given->tokens_empty())
            return;
        if (MacroInfo *own = source.getMacroInfo(source.getIdentifierInfo("HEDDLE_DVM"))) {
            own->setIsAllowRedefinitionsWithoutWarning(true);
            source.appendDefMacroDirective(name.getIdentifierInfo(), own, name.getLocation());
        }
    }
};

/* Under -E no such action runs, so the pragmas stay in the output. */
struct Action : PluginASTAction {
    bool obeys_dvmh = false;

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef /*unused*/) override
    {
        auto reading = std::make_unique<Reading>(compiler, obeys_dvmh);
        Preprocessor &source = compiler.getPreprocessor();
        source.setTokenWatcher([unit = reading.get()](const Token &next) { unit->watch(next); });
        for (const StringRef name : {"heddle", "spf", "dvm", "DVM"})
            if (obeys_dvmh || !name.equals_insensitive("dvm"))
                source.AddPragmaHandler(new Handler(name, *reading));
        if (obeys_dvmh)
            source.addPPCallbacks(std::make_unique<MacroKeeper>(*reading));
        return reading;
    }

    bool ParseArgs(const CompilerInstance & /*unused*/, const std::vector<std::string> &arguments) override
    {
        obeys_dvmh = llvm::is_contained(arguments, "dvmh");
        return true;
    }

    ActionType getActionType() override
    {
        return AddBeforeMainAction;
    }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): this is how Clang registers a plugin
const FrontendPluginRegistry::Add<Action> registration("heddle-pragmas", "reads #pragma heddle, dvm and spf");

} // namespace

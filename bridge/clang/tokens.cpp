#include "bridge/clang/front_end.hpp"

using namespace clang;

void lex_code(Preprocessor &source, const std::string &text, SourceLocation at, bool is_spelt_there,
              std::vector<Token> &code)
{
    Token piece = {};
    source.CreateString(text, piece);
    SourceManager &files = source.getSourceManager();
    const char *start = files.getCharacterData(piece.getLocation());
    Lexer lexer(piece.getLocation(), source.getLangOpts(), start, start, start + text.size());
    for (lexer.LexFromRawLexer(piece); piece.isNot(tok::eof); lexer.LexFromRawLexer(piece)) {
        if (piece.is(tok::raw_identifier))
            source.LookUpIdentifierInfo(piece);
        piece.setLocation(is_spelt_there ? at
                                         : files.createExpansionLoc(piece.getLocation(), at, at, piece.getLength()));
        piece.clearFlag(Token::StartOfLine);
        if (!is_spelt_there)
            piece.setFlag(Token::DisableExpand);
        code.push_back(piece);
    }
}

void bridge_diagnose(BridgeFrontEnd *front_end, unsigned place, bool is_error, const char *message)
{
    DiagnosticsEngine &diagnostics = front_end->source.getDiagnostics();
    diagnostics.Report(
        SourceLocation::getFromRawEncoding(place),
        diagnostics.getCustomDiagID(is_error ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning, "%0"))
        << message;
}

void bridge_add_code(BridgeFrontEnd *front_end, const char *text, unsigned place, bool is_spelt_there)
{
    lex_code(front_end->source, text, SourceLocation::getFromRawEncoding(place), is_spelt_there, front_end->code);
}

void bridge_insert_code(BridgeFrontEnd *front_end)
{
    if (front_end->code.empty())
        return;
    Preprocessor &source = front_end->source;
    front_end->last_inserted = front_end->code.back().getLocation();
    source.EnterTokenStream(ArrayRef(front_end->code).copy(source.getPreprocessorAllocator()), false, false);
    front_end->code.clear();
}

const char *bridge_macro_text(BridgeFrontEnd *front_end, const char *name)
{
    Preprocessor &source = front_end->source;
    const MacroInfo *macro = source.getMacroInfo(source.getIdentifierInfo(name));
    if (!macro || macro->isFunctionLike() || macro->isBuiltinMacro())
        return nullptr;
    front_end->text.clear();
    for (const Token &token : macro->tokens())
        front_end->text += source.getSpelling(token) + "\n";
    return front_end->text.c_str();
}

const char *bridge_next_spelling(BridgeFrontEnd *front_end, unsigned *place)
{
    const Preprocessor &source = front_end->source;
    const std::optional<Token> next = Lexer::findNextToken(SourceLocation::getFromRawEncoding(*place),
                                                           source.getSourceManager(), source.getLangOpts());
    if (!next || next->is(tok::eof))
        return "";
    *place = next->getLocation().getRawEncoding();
    front_end->text = source.getSpelling(*next);
    return front_end->text.c_str();
}

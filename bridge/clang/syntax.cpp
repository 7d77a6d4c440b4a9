#include "bridge/clang/front_end.hpp"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace
{
Stmt *unwrap(const BridgeSyntax *syntax)
{
    return reinterpret_cast<Stmt *>(const_cast<BridgeSyntax *>(syntax));
}

BridgeTypeClass class_of(QualType type)
{
    if (type->isIntegralOrEnumerationType())
        return BRIDGE_INTEGER;
    if (type->isRealFloatingType())
        return BRIDGE_REAL;
    if (type->isAnyComplexType())
        return BRIDGE_COMPLEX;
    if (type->isPointerType())
        return BRIDGE_POINTER;
    return type->isVoidType() ? BRIDGE_VOID : BRIDGE_OTHER;
}

/* What one subscript leads to, or null. */
QualType part_of(QualType type)
{
    return type->isArrayType() ? type->getAsArrayTypeUnsafe()->getElementType() : type->getPointeeType();
}

} // namespace

BridgeSyntax *wrap_syntax(Stmt *statement)
{
    while (auto *attributed = dyn_cast_or_null<AttributedStmt>(statement))
        statement = attributed->getSubStmt();
    if (auto *expression = dyn_cast_or_null<Expr>(statement))
        statement = expression->IgnoreParenImpCasts();
    return reinterpret_cast<BridgeSyntax *>(statement);
}

bool bridge_syntax_is(const BridgeSyntax *syntax, const char *class_name)
{
    return syntax && StringRef(unwrap(syntax)->getStmtClassName()) == class_name;
}

unsigned bridge_syntax_place(const BridgeSyntax *syntax)
{
    return unwrap(syntax)->getBeginLoc().getRawEncoding();
}

int bridge_syntax_children(BridgeSyntax *syntax, BridgeSyntax **children, int room)
{
    int count = 0;
    for (Stmt *child : unwrap(syntax)->children())
        if (count++ < room)
            children[count - 1] = wrap_syntax(child);
    return count;
}

const char *bridge_syntax_text(BridgeFrontEnd *front_end, const BridgeSyntax *syntax)
{
    const Stmt *statement = unwrap(syntax);
    std::string &text = front_end->text = "";
    if (const auto *binary = dyn_cast_or_null<BinaryOperator>(statement))
        text = binary->getOpcodeStr();
    else if (const auto *unary = dyn_cast_or_null<UnaryOperator>(statement))
        text = UnaryOperator::getOpcodeStr(unary->getOpcode());
    else if (const auto *string = dyn_cast_or_null<StringLiteral>(statement))
        text = string->getBytes();
    else if (const auto *label = dyn_cast_or_null<LabelStmt>(statement))
        text = label->getName();
    else if (const auto *jump = dyn_cast_or_null<GotoStmt>(statement))
        text = jump->getLabel()->getName();
    else if (const auto *call = dyn_cast_or_null<CallExpr>(statement); call && call->getDirectCallee())
        text = call->getDirectCallee()->getNameAsString();
    return text.c_str();
}

bool bridge_syntax_constant(BridgeFrontEnd *front_end, const BridgeSyntax *syntax, int64_t *value)
{
    const auto *expression = dyn_cast_or_null<Expr>(unwrap(syntax));
    Expr::EvalResult result;
    if (!expression || expression->isValueDependent() || !expression->EvaluateAsInt(result, front_end->context))
        return false;
    *value = result.Val.getInt().extOrTrunc(64).getSExtValue();
    return true;
}

BridgeTypeClass bridge_syntax_type(const BridgeSyntax *expression)
{
    return class_of(cast<Expr>(unwrap(expression))->getType());
}

BridgeDeclared bridge_syntax_variable(const BridgeSyntax *syntax)
{
    const VarDecl *variable = nullptr;
    if (const auto *name = dyn_cast_or_null<DeclRefExpr>(unwrap(syntax)))
        variable = dyn_cast<VarDecl>(name->getDecl());
    else if (const auto *declaration = dyn_cast_or_null<DeclStmt>(unwrap(syntax)))
        variable = declaration->isSingleDecl() ? dyn_cast<VarDecl>(declaration->getSingleDecl()) : nullptr;
    BridgeDeclared facts = {};
    if (!variable || !variable->getIdentifier())
        return facts;
    QualType type = variable->getType().getNonReferenceType();
    facts.identity = variable->getCanonicalDecl();
    facts.name = variable->getIdentifier()->getNameStart();
    facts.place = variable->getLocation().getRawEncoding();
    facts.is_pointer = type->isPointerType();
    facts.has_variable_size = type->isVariableArrayType();
    facts.is_parameter = isa<ParmVarDecl>(variable);
    facts.is_extern = variable->hasExternalStorage();
    facts.has_initializer = variable->hasInit() && !isa<CXXConstructExpr>(variable->getInit());
    if (const ConstantArrayType *array = variable->getASTContext().getAsConstantArrayType(type))
        facts.element_count = static_cast<int64_t>(variable->getASTContext().getConstantArrayElementCount(array));
    for (; type->isArrayType() || (!facts.rank && facts.is_pointer); type = part_of(type))
        facts.rank++;
    facts.element = class_of(type);
    for (facts.depth = facts.rank; type->isArrayType() || type->isPointerType(); type = part_of(type))
        facts.depth++;
    return facts;
}

void bridge_pass_address(BridgeFrontEnd *front_end, BridgeSyntax *call, BridgeSyntax *name, bool passes_value)
{
    ASTContext &context = front_end->context;
    auto *variable = cast<DeclRefExpr>(unwrap(name));
    /* A constant that is only read needs no address, and so may have none. */
    if (variable->isNonOdrUse())
        return;
    Expr *pointer;
    if (passes_value)
        pointer = ImplicitCastExpr::Create(context, variable->getType().getUnqualifiedType(), CK_LValueToRValue,
                                           variable, nullptr, VK_PRValue, {});
    else
        pointer = UnaryOperator::Create(context, variable, UO_AddrOf, context.getPointerType(variable->getType()),
                                        VK_PRValue, OK_Ordinary, variable->getLocation(), false, {});
    cast<CallExpr>(unwrap(call))
        ->setArg(0, ImplicitCastExpr::Create(context, context.UnsignedLongTy, CK_PointerToIntegral, pointer, nullptr,
                                             VK_PRValue, {}));
}

void bridge_pass_size(BridgeFrontEnd *front_end, BridgeSyntax *call, const BridgeSyntax *name, int subscript_count)
{
    ASTContext &context = front_end->context;
    QualType type = cast<Expr>(unwrap(name))->getType();
    for (int i = 0; i < subscript_count && !type.isNull(); i++)
        type = part_of(type);
    if (type.isNull() || type->isIncompleteType() || type->isFunctionType())
        return;
    const SourceLocation at = unwrap(call)->getBeginLoc();
    cast<CallExpr>(unwrap(call))
        ->setArg(0, new (context) UnaryExprOrTypeTraitExpr(UETT_SizeOf, context.getTrivialTypeSourceInfo(type, at),
                                                           context.UnsignedLongTy, at, at));
}

// The rules of OpenCL C that Clang does not enforce.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

#include <cctype>

#include "reference/frontend/device_constants.h"
#include "reference/frontend/lowered_builtins.h"
#include "reference/frontend/stages.h"
#include "reference/frontend/versions.h"

namespace clv::frontend {
namespace {

using clang::QualType;
using llvm::dyn_cast;

// The specification reserves these as the names of future types.
bool isReservedTypeName(llvm::StringRef name) {
  if (name == "complex" || name == "imaginary" || name == "quad" || name == "ulonglong") return true;
  const auto isWidth = [](llvm::StringRef text) {
    return !text.empty() && text.find_first_not_of("0123456789") == llvm::StringRef::npos;
  };
  for (const char* stem : {"bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half",
                           "float", "double", "quad"}) {
    llvm::StringRef rest = name;
    if (!rest.consume_front(stem)) continue;
    const auto [rows, columns] = rest.split('x');
    if (isWidth(rows) && (rows == rest || isWidth(columns))) return true;
  }
  return false;
}

bool isReservedIdentifier(llvm::StringRef name) {
  return name.size() > 1 && name[0] == '_' &&
         (name[1] == '_' || std::isupper(static_cast<unsigned char>(name[1])));
}

// A numeral in the place of a memory_order or a memory_scope, the only enums that builtins take.
bool isNumberedOrdering(const clang::Expr* argument) {
  return argument->getType()->isEnumeralType() &&
         llvm::isa<clang::IntegerLiteral>(argument->IgnoreParenCasts());
}

// A label, or a `case` in a block that declares variables.
bool hasJumpTarget(const clang::Stmt& statement) {
  bool hasCase = false, declares = false;
  for (const clang::Stmt* child : statement.children()) {
    if (child == nullptr) continue;
    if (llvm::isa<clang::LabelStmt>(child) || hasJumpTarget(*child)) return true;
    hasCase |= llvm::isa<clang::SwitchCase>(child);
    declares |= llvm::isa<clang::DeclStmt>(child);
  }
  return hasCase && declares;
}

class SyntaxChecker {
 public:
  SyntaxChecker(const clang::ASTContext& context, const Dialect& dialect, Attempt& attempt)
      : context_(context), sources_(context.getSourceManager()), dialect_(dialect), attempt_(attempt) {}

  void checkFileScope(const clang::Decl& declaration) {
    if (declaration.isImplicit() ||
        !isSpelledByUser(sources_, sources_.getExpansionLoc(declaration.getLocation())))
      return;
    if (const auto* enumeration = dyn_cast<clang::EnumDecl>(&declaration)) {
      for (const clang::EnumConstantDecl* constant : enumeration->enumerators()) checkFileScope(*constant);
    }
    const auto* named = dyn_cast<clang::NamedDecl>(&declaration);
    if (named && !llvm::isa<clang::TagDecl>(named) && isBuiltinName(named->getName()))
      cannotModel(named->getLocation(), "it redeclares the builtin " + named->getNameAsString());
    function_ = dyn_cast<clang::FunctionDecl>(&declaration);
    check(declaration);
  }

 private:
  void check(const clang::Decl& declaration) {
    if (const auto* named = dyn_cast<clang::NamedDecl>(&declaration)) {
      if (isReservedTypeName(named->getName()) || isReservedIdentifier(named->getName()))
        refuse(named->getLocation(), "the name " + named->getNameAsString() + " is reserved");
    }
    if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) checkFunction(*function);
    if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) checkVariable(*variable);
    if (const auto* value = dyn_cast<clang::ValueDecl>(&declaration)) checkRestrict(*value);
    if (const auto* record = dyn_cast<clang::RecordDecl>(&declaration)) {
      if (record->hasFlexibleArrayMember())
        refuse(record->getLocation(), "OpenCL C has no flexible array members");
      for (const clang::Decl* member : record->decls()) check(*member);
    }
  }

  // The machine follows it on parameters and on plain private variables.
  void checkRestrict(const clang::ValueDecl& declaration) {
    const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
    if (llvm::isa<clang::ParmVarDecl>(declaration) ||
        !context_.getBaseElementType(declaration.getType()).isRestrictQualified())
      return;
    const uint32_t line = pointOf(sources_, declaration.getLocation()).line;
    if (!variable || !variable->hasLocalStorage() || !variable->getType()->isPointerType()) {
      attempt_.unmodelled.give("restrict on a member, an element or a static variable is not checked", line);
    } else if (function_ && hasJumpTarget(*function_->getBody())) {
      // Clang may then leave out the marks of its lifetime.
      attempt_.unmodelled.give("restrict on a variable that a jump may pass is not checked", line);
    }
  }

  // From version 20 on, Clang lets pointers of different types alias no more than other types do.
  void checkPointerPun(const clang::CastExpr& cast) {
    const QualType to = cast.getType()->getPointeeType(),
                   from = cast.getSubExpr()->getType()->getPointeeType();
    if (!to.isNull() && !from.isNull() && to->isPointerType() && from->isPointerType() &&
        !context_.hasSameUnqualifiedType(to->getPointeeType(), from->getPointeeType()))
      attempt_.unmodelled.give("a pointer that is accessed as another pointer type is not checked",
                               pointOf(sources_, cast.getExprLoc()).line);
  }

  void checkSubGroupSize(const clang::FunctionDecl& kernel) {
    const auto* attribute = kernel.getAttr<clang::OpenCLIntelReqdSubGroupSizeAttr>();
    const std::set<uint64_t>& sizes = dialect_.profile.requirableSubGroupSizes;
    if (attribute && !sizes.empty() && !sizes.contains(attribute->getSubGroupSize()))
      lack(attribute->getLocation(), "sub-groups of " + std::to_string(attribute->getSubGroupSize()));
  }

  void checkFunction(const clang::FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody()) return;
    checkSubGroupSize(function);
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
      check(*parameter);
      if (!isKernel(function)) continue;
      const QualType type = parameter->getType();
      if (type->isPointerType() && holdsBool(type->getPointeeType()))
        unspecified(function.getBody()->getBeginLoc(),
                    "a buffer holds bool, whose size is implementation-defined");
      if (type->isEnumeralType())
        refuse(parameter->getLocation(), "the size of an enum is implementation-defined");
    }
    check(*function.getBody());
  }

  void checkVariable(const clang::VarDecl& variable) {
    const QualType type = variable.getType();
    checkType(type, variable.getLocation());
    if (type->isSamplerT() && variable.isLocalVarDecl() &&
        (blockDepth_ > 1 || !function_ || !isKernel(*function_))) {
      refuse(variable.getLocation(), "a sampler outside the outermost scope of a kernel");
    }
    if (type->isImageType() && type.getCVRQualifiers() != 0)
      refuse(variable.getLocation(), "an image type cannot be const or volatile");
    if (type.getAddressSpace() == clang::LangAS::opencl_local && function_)
      kernelsWithLocals_.insert(function_);
    if (type->isSamplerT() && variable.hasInit())
      samplerInitialisers_.insert(variable.getInit()->IgnoreImpCasts());
    if (variable.isFileVarDecl() && variable.hasInit()) check(*variable.getInit());
  }

  void checkType(QualType type, clang::SourceLocation location) {
    const Profile& profile = dialect_.profile;
    if ((type->isImageType() || type->isSamplerT()) && !dialect_.hasImages()) lack(location, "images");
    if (type->isImageType() && !profile.has("cl_khr_depth_images") && dialect_.version != 200 &&
        type->castAs<clang::BuiltinType>()->getName(context_.getPrintingPolicy()).contains("_depth")) {
      lack(location, "cl_khr_depth_images");
    }
    const auto* vector = type->getAs<clang::VectorType>();
    const QualType element = vector ? vector->getElementType() : type;
    if (element->isHalfType() && !attempt_.enabledExtensions.contains("cl_khr_fp16"))
      refuse(location, "half is used without enabling cl_khr_fp16");
    if (element->isIntegerType() && context_.getTypeSize(element) > 64)
      cannotModel(location, "long long is reserved");
    if (element->isIntegerType() && context_.getTypeSize(element) == 64 && profile.floats.embedded &&
        profile.addressBits == 32 && !profile.has("cles_khr_int64") && !profile.has("__opencl_c_int64")) {
      lack(location, "64-bit integers");
    }
  }

  void check(const clang::Stmt& statement) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(&statement)) {
      for (const clang::Decl* declaration : declarations->decls()) check(*declaration);
    }
    if (const auto* expression = dyn_cast<clang::Expr>(&statement)) checkExpression(*expression);
    const unsigned opensBlock = llvm::isa<clang::CompoundStmt>(statement) ? 1 : 0;
    blockDepth_ += opensBlock;
    for (const clang::Stmt* child : statement.children()) {
      if (child) check(*child);
    }
    blockDepth_ -= opensBlock;
  }

  void checkExpression(const clang::Expr& expression) {
    if (const auto* call = dyn_cast<clang::CallExpr>(&expression)) checkCall(*call);
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(&expression)) {
      noteContraction(*operation);
      checkDivision(*operation);
    }
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&expression)) checkEnumerator(*reference);
    if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&expression)) {
      const QualType type = size->getTypeOfArgument();
      if (type->isOpenCLSpecificType() || holdsBool(type))
        unspecified(size->getExprLoc(), "the size of " + type.getAsString() + " is implementation-defined");
    }
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(&expression)) {
      if (subscript->getBase()->getType()->isVectorType())
        refuse(expression.getExprLoc(), "OpenCL C has no subscript on a vector");
    }
    if (llvm::isa<clang::IntegerLiteral, clang::FloatingLiteral>(expression) &&
        context_.getTypeSize(expression.getType()) > 64)
      cannotModel(expression.getExprLoc(),
                  "a literal of type " + expression.getType().getAsString() + " is not OpenCL C");
    if (const auto* cast = dyn_cast<clang::CastExpr>(&expression)) checkPointerPun(*cast);
    if (const auto* cast = dyn_cast<clang::AsTypeExpr>(&expression)) checkReinterpretation(*cast);
    if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(&expression)) checkSampler(*cast);
    // A union at program scope is static, and C pads that with zeros.
    if (function_ && padsUnionWithZeros(expression, context_))
      unspecified(expression.getExprLoc(),
                  "the rest of a union is unspecified after a shorter member is initialised");
    // Clang checks a scalar half itself, and `&halves[i]` is always allowed.
    if (llvm::isa<clang::CallExpr, clang::ExplicitCastExpr, clang::ArraySubscriptExpr>(expression) &&
        !(expression.isLValue() && expression.getType()->isHalfType())) {
      checkType(expression.getType(), expression.getExprLoc());
    }
  }

  void checkReinterpretation(const clang::AsTypeExpr& cast) {
    const clang::Expr& source = *cast.getSrcExpr()->IgnoreParenImpCasts();
    if (source.getType()->isPointerType() || source.getType()->isRecordType())
      refuse(cast.getExprLoc(), "as_type takes only scalars and vectors");
    if (isConstantNan(source)) unspecified(cast.getExprLoc(), "the bits of a NaN are implementation-defined");
  }

  // A driver may refuse a value that is no sampler to it, even one that nothing uses.
  void checkSampler(const clang::ImplicitCastExpr& cast) {
    const clang::Expr& number = *cast.getSubExpr();
    clang::Expr::EvalResult bits;
    if (cast.getCastKind() == clang::CK_IntToOCLSampler && number.EvaluateAsInt(bits, context_)) {
      askForValues(Family::Sampler, dialect_, attempt_);
      const Translation samplers = translationOf(Family::Sampler, dialect_);
      const auto value = static_cast<uint32_t>(bits.Val.getInt().getZExtValue());
      if (samplers.empty() && !isClangValue(Family::Sampler, value))
        refuse(cast.getExprLoc(), "no sampler has the value " + std::to_string(value));
      if (!samplers.empty() && !samplers.contains(value)) {
        attempt_.failure.give(
            "no sampler has the value " + std::to_string(value) + " with this device's CLK_ constants",
            pointOf(sources_, cast.getExprLoc()).line);
      }
    }
  }

  bool isConstantNan(const clang::Expr& expression) const {
    if (!expression.getType()->isRealFloatingType()) return false;
    // The header's NAN is as_float(INT_MAX), which Clang does not evaluate.
    if (const auto* cast = dyn_cast<clang::AsTypeExpr>(&expression)) {
      const auto* bits = dyn_cast<clang::IntegerLiteral>(cast->getSrcExpr()->IgnoreParens());
      return bits && bits->getValue().isMaxSignedValue() && !isSpelledByUser(sources_, bits->getLocation());
    }
    llvm::APFloat value(0.0);
    return expression.EvaluateAsFloat(value, context_, clang::Expr::SE_AllowUndefinedBehavior) &&
           value.isNaN();
  }

  // Clang puts a program-scope sampler's initialiser in the place of each of its uses.
  bool isUndeclaredSampler(const clang::Expr* argument) const {
    const clang::Expr* written = argument->IgnoreImpCasts();
    return argument->getType()->isSamplerT() && written->getType()->isIntegerType() &&
           !samplerInitialisers_.contains(written);
  }

  void checkCall(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (!callee) return;
    const std::string name = callee->getNameAsString();
    // NVIDIA's compiler takes such a call, and reads with another sampler.
    if (llvm::any_of(call.arguments(), [&](const clang::Expr* each) { return isUndeclaredSampler(each); })) {
      const std::string reason = "a sampler must be a kernel's argument or a variable, not an integer";
      refuse(call.getExprLoc(), reason);
      unspecified(call.getExprLoc(), reason);
    }
    const clang::FunctionDecl* definition = callee->getDefinition();
    if (!definition) return checkBuiltinCall(call, name);
    if (kernelsWithLocals_.contains(definition))
      unspecified(call.getExprLoc(), "calling a kernel that has local variables is implementation-defined");
    // Where a driver declares the builtin beside it, the call may resolve to either.
    const auto converted = [&](const clang::Expr* argument) {
      const QualType written = argument->IgnoreImpCasts()->getType();
      return written->isArithmeticType() && !context_.hasSameUnqualifiedType(written, argument->getType());
    };
    if (isBuiltinName(name) &&
        (callee->hasAttr<clang::OverloadableAttr>() || llvm::any_of(call.arguments(), converted)))
      unspecified(call.getExprLoc(), "the call may mean the source's " + name + " or the builtin");
  }

  void checkBuiltinCall(const clang::CallExpr& call, const std::string& name) {
    const auto enabled = [&](const char* part) {
      return llvm::any_of(attempt_.enabledExtensions,
                          [&](llvm::StringRef extension) { return extension.contains(part); });
    };
    if (name.starts_with("atom_") && !enabled("_atomics"))
      refuse(call.getExprLoc(), name + " is used without enabling its extension");
    if (name.starts_with("write_image") && dialect_.version < 200 && !enabled("cl_khr_3d_image_writes") &&
        call.getArg(0)->getType()->isOCLImage3dWOType()) {
      refuse(call.getExprLoc(), "a 3-D image is written without enabling cl_khr_3d_image_writes");
    }
    if (name == "vloada_half" || name == "vstorea_half" || name.starts_with("vstorea_half_"))
      refuse(call.getExprLoc(), name + " is not OpenCL C");
    if (llvm::any_of(call.arguments(), isNumberedOrdering)) {
      const std::string reason = "the values of memory orders and scopes are implementation-defined";
      refuse(call.getExprLoc(), reason);
      unspecified(call.getExprLoc(), reason);
    }
    if (name.starts_with("atomic_fetch_") && call.getType()->isRealFloatingType())
      checkFloatAtomic(call, name);
    if (name == "printf" && !llvm::isa<clang::StringLiteral>(call.getArg(0)->IgnoreParenImpCasts()))
      refuse(call.getExprLoc(), "the format of printf is not a literal");
  }

  // Clang declares some of these where the device has only another feature of cl_ext_float_atomics.
  void checkFloatAtomic(const clang::CallExpr& call, const std::string& name) {
    const clang::Type* place = call.getArg(0)->IgnoreParenImpCasts()->getType().getTypePtr();
    const clang::LangAS space =
        place->isPointerType() ? place->getPointeeType().getAddressSpace() : clang::LangAS::opencl_generic;
    const auto require = [&](const char* where) {
      const std::string feature = "__opencl_c_ext_fp" + std::to_string(context_.getTypeSize(call.getType())) +
                                  where +
                                  (name.starts_with("atomic_fetch_m") ? "_atomic_min_max" : "_atomic_add");
      if (!dialect_.profile.has(feature)) lack(call.getExprLoc(), feature);
    };
    if (space != clang::LangAS::opencl_local) require("_global");
    if (space != clang::LangAS::opencl_global) require("_local");
  }

  // Clang's header has these whatever the features.
  void checkEnumerator(const clang::DeclRefExpr& reference) {
    if (dialect_.version < 300 || !llvm::isa<clang::EnumConstantDecl>(reference.getDecl())) return;
    const llvm::StringRef name = reference.getDecl()->getName();
    const bool orders =
        name == "memory_order_acquire" || name == "memory_order_release" || name == "memory_order_acq_rel";
    const std::string feature = name == "memory_scope_device" ? "__opencl_c_atomic_scope_device"
                                : orders                      ? "__opencl_c_atomic_order_acq_rel"
                                                              : "";
    if (!feature.empty() && !dialect_.profile.has(feature)) lack(reference.getExprLoc(), feature);
  }

  // Clang folds the least integer over -1 to no value at all, but OpenCL C gives it an unspecified one.
  void checkDivision(const clang::BinaryOperator& operation) {
    if (operation.getOpcode() != clang::BO_Div && operation.getOpcode() != clang::BO_Rem) return;
    clang::Expr::EvalResult a, b;
    if (!operation.getType()->isSignedIntegerType() || !operation.getRHS()->EvaluateAsInt(b, context_) ||
        !b.Val.getInt().isAllOnes())
      return;
    if (operation.getLHS()->EvaluateAsInt(a, context_) && a.Val.getInt().isMinSignedValue()) {
      attempt_.pitfalls.insert_or_assign(
          pointOf(sources_, operation.getExprLoc()),
          Pitfall{ir::Op::Unspecified, "the value of this division is unspecified"});
    }
  }

  void noteContraction(const clang::BinaryOperator& operation) {
    if (!operation.getType()->hasFloatingRepresentation() && !operation.isCompoundAssignmentOp()) return;
    const bool allowed = operation.getFPFeaturesInEffect(context_.getLangOpts()).getFPContractMode() !=
                         clang::LangOptions::FPM_Off;
    // The operators of one macro expansion share a point.
    attempt_.mayContract[pointOf(sources_, operation.getExprLoc())] |= allowed;
  }

  bool holdsBool(QualType type) const {
    type = context_.getBaseElementType(type);
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (!record) return type->isBooleanType();
    return llvm::any_of(record->fields(),
                        [&](const clang::FieldDecl* field) { return holdsBool(field->getType()); });
  }

  void refuse(clang::SourceLocation location, const std::string& reason) {
    if (!attempt_.notPortable) attempt_.notPortable.give(reason, pointOf(sources_, location).line);
  }
  void cannotModel(clang::SourceLocation location, const std::string& reason) {
    attempt_.cannotModel(reason, pointOf(sources_, location).line);
  }
  void lack(clang::SourceLocation location, const std::string& feature) {
    attempt_.failure.give("the device lacks " + feature, pointOf(sources_, location).line);
  }
  void unspecified(clang::SourceLocation location, const std::string& message) {
    attempt_.pitfalls.emplace(pointOf(sources_, location), Pitfall{ir::Op::Unspecified, message});
  }

  const clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  const Dialect& dialect_;
  Attempt& attempt_;
  const clang::FunctionDecl* function_ = nullptr;
  unsigned blockDepth_ = 0;
  std::set<const clang::FunctionDecl*> kernelsWithLocals_;
  std::set<const clang::Expr*> samplerInitialisers_;
};

}  // namespace

void checkSyntaxTree(clang::ASTContext& context, const Dialect& dialect, Attempt& attempt) {
  SyntaxChecker checker(context, dialect, attempt);
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
    checker.checkFileScope(*declaration);
}

}  // namespace clv::frontend

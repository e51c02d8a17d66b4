// Kernel signatures and builtin prototypes, from the syntax tree.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>

#include "reference/frontend/stages.h"
#include "reference/frontend/versions.h"

namespace clv::frontend {
namespace {

using clang::QualType;

ir::Space spaceOf(QualType type) {
  switch (type.getAddressSpace()) {
    case clang::LangAS::opencl_global:
    case clang::LangAS::opencl_global_device:
    case clang::LangAS::opencl_global_host: return ir::Space::Global;
    case clang::LangAS::opencl_constant: return ir::Space::Constant;
    case clang::LangAS::opencl_local: return ir::Space::Local;
    case clang::LangAS::opencl_generic: return ir::Space::Generic;
    default: return ir::Space::Private;
  }
}

// Nothing for an aggregate, or for a width that OpenCL C lacks.
std::optional<ValueType> valueTypeOf(const clang::ASTContext& context, QualType type) {
  if (const auto* atomic = type->getAs<clang::AtomicType>()) type = atomic->getValueType();
  if (type->isVoidType()) return ValueType{Scalar::U32, 0};
  if (type->isBooleanType()) return ValueType{Scalar::Bool, 1};
  if (const auto* vector = type->getAs<clang::VectorType>()) {
    const std::optional<ValueType> element = valueTypeOf(context, vector->getElementType());
    if (!element || vector->getNumElements() > kMaxLanes) return std::nullopt;
    return ValueType{element->scalar, static_cast<uint8_t>(vector->getNumElements())};
  }
  if (type->isIncompleteType() || type->isRecordType() || type->isArrayType() || type->isAnyComplexType())
    return std::nullopt;
  const auto bits = static_cast<unsigned>(context.getTypeSize(type));
  if (bits > 64) return std::nullopt;
  if (type->isRealFloatingType())
    return ValueType{bits == 16 ? Scalar::F16 : bits == 32 ? Scalar::F32 : Scalar::F64};
  return ValueType{type->isSignedIntegerOrEnumerationType() ? signedOfBits(bits) : unsignedOfBits(bits)};
}

// Qualifiers go by text: Clang's own way to remove an address space never returns for an array.
std::string spellingOf(const clang::ASTContext& context, QualType type) {
  const std::string spelling = type.getAsString(context.getPrintingPolicy());
  llvm::StringRef rest = spelling;
  for (const char* qualifier : {"const ", "volatile ", "__global ", "__constant ", "__local ", "__private "})
    rest.consume_front(qualifier);
  return rest.str();
}

class Flattener {
 public:
  explicit Flattener(const clang::ASTContext& context) : context_(context) {}

  // False if the type has too many fields to list, or one that no Scalar describes.
  bool add(QualType type, uint64_t offset, const std::string& path) {
    constexpr size_t kMostFields = 1 << 18;
    if (fields_.size() > kMostFields) return false;
    if (const clang::ArrayType* array = context_.getAsArrayType(type)) return addArray(*array, offset, path);
    if (const clang::RecordDecl* record = type->getAsRecordDecl()) return addRecord(*record, offset, path);
    const std::optional<ValueType> value = valueTypeOf(context_, type);
    if (value) fields_.push_back({offset, value->scalar, value->lanes, path, type->isPointerType()});
    return value.has_value();
  }

  std::vector<ir::Field> take() { return std::move(fields_); }

 private:
  uint64_t sizeOf(QualType type) const { return context_.getTypeSizeInChars(type).getQuantity(); }

  bool addArray(const clang::ArrayType& array, uint64_t offset, const std::string& path) {
    const auto* sized = llvm::dyn_cast<clang::ConstantArrayType>(&array);
    const QualType element = array.getElementType();
    const uint64_t count = sized ? sized->getSize().getZExtValue() : 0, stride = sizeOf(element);
    if (count == 0 || stride == 0) return true;
    const QualType innermost = context_.getBaseElementType(element);
    const std::optional<ValueType> value = valueTypeOf(context_, innermost);
    if (value && value->lanes != 3) {
      fields_.push_back(
          {offset, value->scalar, count * stride / bytesOf(value->scalar), path, innermost->isPointerType()});
      return true;
    }
    for (uint64_t i = 0; i < count; ++i) {
      if (!add(element, offset + i * stride, path + "[" + std::to_string(i) + "]")) return false;
    }
    return true;
  }

  bool addRecord(const clang::RecordDecl& record, uint64_t offset, const std::string& path) {
    const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
    const auto addMember = [&](const clang::FieldDecl* member) {
      return add(member->getType(), offset + layout.getFieldOffset(member->getFieldIndex()) / 8,
                 member->getName().empty() ? path : path + "." + member->getNameAsString());
    };
    if (!record.isUnion()) return llvm::all_of(record.fields(), addMember);
    const auto largest = std::max_element(record.field_begin(), record.field_end(), [&](auto* a, auto* b) {
      return sizeOf(a->getType()) < sizeOf(b->getType());
    });
    return largest == record.field_end() || addMember(*largest);
  }

  const clang::ASTContext& context_;
  std::vector<ir::Field> fields_;
};

bool describeLayout(const clang::ASTContext& context, QualType type, ir::Layout& layout) {
  layout.typeName = spellingOf(context, type);
  if (type->isIncompleteType() || context.getTypeSize(type) == 0) {
    layout.fields = {ir::Field{}};
    return true;
  }
  layout.size = context.getTypeSizeInChars(type).getQuantity();
  layout.alignment = context.getTypeAlignInChars(type).getQuantity();
  Flattener flattener(context);
  if (!flattener.add(type, 0, "")) return false;
  layout.fields = flattener.take();
  return true;
}

// Such as "__read_only image2d_array_depth_t".
llvm::StringRef imageTypeName(const clang::ASTContext& context, QualType type) {
  return type->castAs<clang::BuiltinType>()->getName(context.getPrintingPolicy());
}

bool describeImage(llvm::StringRef name, ir::Parameter& parameter) {
  using enum ImageKind;
  const bool array = name.contains("_array");
  if (name.contains("image1d")) {
    parameter.imageKind = array ? Image1DArray : name.contains("_buffer") ? Image1DBuffer : Image1D;
  } else {
    parameter.imageKind = name.contains("image3d") ? Image3D : array ? Image2DArray : Image2D;
  }
  if (name.contains("write_only")) parameter.imageAccess = ir::ImageAccess::Write;
  if (name.contains("read_write")) parameter.imageAccess = ir::ImageAccess::ReadWrite;
  parameter.depthImage = name.contains("_depth");
  parameter.space = ir::Space::Global;
  return !name.contains("_msaa");
}

ir::Parameter describeParameter(const clang::ASTContext& context, const clang::ParmVarDecl& declaration) {
  using Kind = ir::ParameterKind;
  const QualType type = declaration.getType();
  ir::Parameter parameter{.name = declaration.getNameAsString(), .kind = Kind::Unsupported};
  parameter.layout.typeName = spellingOf(context, type);
  if (type->isImageType()) {
    if (describeImage(imageTypeName(context, type), parameter)) parameter.kind = Kind::Image;
  } else if (type->isSamplerT()) {
    parameter.kind = Kind::Sampler;
  } else if (type->isPointerType()) {
    const QualType pointee = type->getPointeeType();
    parameter.space = spaceOf(pointee);
    parameter.isConst = pointee.isConstQualified() || parameter.space == ir::Space::Constant;
    // A numbered address space means something else to each driver.
    const bool isKnownSpace = parameter.space != ir::Space::Private && parameter.space != ir::Space::Generic;
    if (isKnownSpace && describeLayout(context, pointee, parameter.layout)) parameter.kind = Kind::Buffer;
  } else if (!type->isOpenCLSpecificType() && describeLayout(context, type, parameter.layout)) {
    parameter.kind = type->isRecordType() ? Kind::Struct : Kind::Value;
  }
  return parameter;
}

DeclaredType describeType(const clang::ASTContext& context, QualType type) {
  DeclaredType declared{.value = valueTypeOf(context, type).value_or(ValueType{})};
  if (type->isPointerType()) {
    declared.pointee = valueTypeOf(context, type->getPointeeType());
    declared.space = spaceOf(type->getPointeeType());
  }
  declared.isSampler = type->isSamplerT();
  declared.isMultiSampleImage = type->isImageType() && imageTypeName(context, type).contains("_msaa");
  return declared;
}

template <typename Attribute>
std::optional<std::array<uint64_t, 3>> groupSizeOf(const clang::FunctionDecl& kernel) {
  const auto* size = kernel.getAttr<Attribute>();
  if (!size) return std::nullopt;
  const clang::ASTContext& context = kernel.getASTContext();
  return std::array{dimensionOf(size->getXDim(), context), dimensionOf(size->getYDim(), context),
                    dimensionOf(size->getZDim(), context)};
}

}  // namespace

ir::Kernel describeKernel(const clang::FunctionDecl& kernel) {
  ir::Kernel description{.name = kernel.getNameAsString()};
  for (const clang::ParmVarDecl* parameter : kernel.parameters())
    description.parameters.push_back(describeParameter(kernel.getASTContext(), *parameter));
  description.requiredGroupSize = groupSizeOf<clang::ReqdWorkGroupSizeAttr>(kernel);
  description.groupSizeHint = groupSizeOf<clang::WorkGroupSizeHintAttr>(kernel);
  if (const auto* size = kernel.getAttr<clang::OpenCLIntelReqdSubGroupSizeAttr>())
    description.requiredSubGroupSize = size->getSubGroupSize();
  return description;
}

Prototype describePrototype(const clang::FunctionDecl& function) {
  const clang::ASTContext& context = function.getASTContext();
  Prototype prototype{.name = function.getNameAsString(),
                      .result = describeType(context, function.getReturnType())};
  for (const clang::ParmVarDecl* parameter : function.parameters())
    prototype.parameters.push_back(describeType(context, parameter->getType()));
  const clang::FunctionDecl& first = *function.getFirstDecl();
  prototype.declaredBySource =
      !first.isImplicit() && isSpelledByUser(context.getSourceManager(), first.getLocation());
  prototype.overloadable = function.hasAttr<clang::OverloadableAttr>();
  return prototype;
}

}  // namespace clv::frontend

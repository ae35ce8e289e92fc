// Makes, fills and prints the buffers of `explain --launch`. This text stands before the user's
// file in one unit. It includes little, since headers are most of nvcc's time.
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

// From runtime/api_buffers.cpp.
extern "C" void warplab_name_buffer(const void* start, const char* name);
extern "C" bool warplab_is_unwritten(const void* start, size_t bytes);
extern "C" void warplab_note_unwritten(const char* name);
extern "C" void warplab_refuse_buffer(const char* reason);

namespace warplab {

// An element of any type is made from a source of numbers, which has `next<Number>()`.

/// The same numbers in every run. Whole ones are small, so that they can be summed or be indices.
struct Random {
  uint64_t state;

  template <typename Number>
  Number next() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    const unsigned bits = state >> 40;
    if constexpr (std::is_floating_point_v<Number>) return Number(bits) / (1 << 24);
    if constexpr (std::is_same_v<Number, bool>) return bits >> 23;
    return Number(std::is_same_v<Number, unsigned char> ? bits >> 16 : bits % 100);
  }
};

template <typename Value>
struct Constant {
  Value value;

  template <typename Number>
  Number next() {
    return Number(value);
  }
};

template <typename Element, typename Source>
Element element_from(Source& source);

/// Becomes whatever a struct's initialiser needs next. It never becomes a struct or an array, so
/// the compiler opens those, and asks for their fields in turn.
template <typename Source>
struct AnyField {
  Source& source;

  template <typename Field, typename = std::enable_if_t<!std::is_aggregate_v<Field>>>
  operator Field() const {
    return source.template field<Field>();
  }
};

template <typename Source>
struct FieldsFrom {
  Source& source;

  template <typename Field>
  Field field() {
    return element_from<Field>(source);
  }
};

template <typename Element, typename Source, size_t... Places>
auto with_fields(Source& source, std::index_sequence<Places...>)
    -> decltype(Element{(void(Places), AnyField<Source>{source})...}) {
  return Element{(void(Places), AnyField<Source>{source})...};
}

template <typename Element, size_t Count, typename = void>
constexpr bool takes_fields = false;

template <typename Element, size_t Count>
constexpr bool
    takes_fields<Element, Count,
                 decltype(void(with_fields<Element>(std::declval<FieldsFrom<Random>&>(),
                                                    std::make_index_sequence<Count>())))> = true;

/// Each element of an array counts. nvcc's time grows with the square of this.
constexpr size_t most_fields = 256;

/// A plain struct takes any number of fields up to its own, so that is found by halving.
template <typename Element, size_t Least = 0,
          size_t Most = (sizeof(Element) <= most_fields ? sizeof(Element) : most_fields + 1)>
constexpr size_t field_count() {
  constexpr size_t middle = (Least + Most + 1) / 2;
  if constexpr (Least == Most) {
    return Least;
  } else if constexpr (takes_fields<Element, middle>) {
    return field_count<Element, middle, Most>();
  } else {
    return field_count<Element, Least, middle - 1>();
  }
}

/// Of a class's longest constructor, as for half2. 0 if none has two or more.
template <typename Element, size_t Count = 8>
constexpr size_t parameter_count() {
  if constexpr (Count < 2) {
    return 0;
  } else if constexpr (takes_fields<Element, Count>) {
    return Count;
  } else {
    return parameter_count<Element, Count - 1>();
  }
}

template <typename Element>
constexpr bool is_made_of_numbers() {
  if constexpr (std::is_aggregate_v<Element>) {
    return field_count<Element>() != 0 && field_count<Element>() <= most_fields;
  } else if constexpr (std::is_class_v<Element>) {
    return std::is_constructible_v<Element, float> || parameter_count<Element>() != 0;
  } else {
    return std::is_arithmetic_v<Element>;
  }
}

template <typename Element, typename Source>
Element element_from(Source& source) {
  FieldsFrom<Source> fields{source};
  if constexpr (!is_made_of_numbers<Element>()) {
    return Element{};  // A struct's pointer or enum.
  } else if constexpr (std::is_arithmetic_v<Element>) {
    return source.template next<Element>();
  } else if constexpr (std::is_aggregate_v<Element>) {
    return with_fields<Element>(fields, std::make_index_sequence<field_count<Element>()>());
  } else if constexpr (parameter_count<Element>() != 0) {
    return with_fields<Element>(fields, std::make_index_sequence<parameter_count<Element>()>());
  } else {
    return Element(source.template next<float>());  // Such as half.
  }
}

template <typename Element, typename Value>
constexpr bool can_hold = std::is_convertible_v<Value, Element> ||
                          (std::is_arithmetic_v<Value> &&
                           (std::is_enum_v<Element> || is_made_of_numbers<Element>()));

/// One number for a struct or a vector goes into each of its fields.
template <typename Element, typename Value>
Element element_of(Value value) {
  if constexpr (std::is_convertible_v<Value, Element> || std::is_enum_v<Element>) {
    return Element(value);
  } else {
    Constant<Value> source{value};
    return element_from<Element>(source);
  }
}

/// A number for a field of another type, which braces alone would refuse to narrow.
template <typename Value>
struct Loose {
  Value value;

  template <typename Field, typename = std::enable_if_t<!std::is_aggregate_v<Field>>>
  operator Field() const {
    return element_of<Field>(value);
  }
};

template <typename Element, typename... Values>
Element element_with(Values... values) {
  return Element{
      std::conditional_t<std::is_arithmetic_v<Values>, Loose<Values>, Values>{values}...};
}

template <typename Element>
void print_element(const void* place);

/// Makes a struct of zeros but for one field, whose place in it is then plain to see.
struct FieldFinder {
  size_t wanted;
  size_t seen = 0;
  void (*print)(const void*) = nullptr;

  template <typename Field>
  Field field() {
    alignas(Field) unsigned char bytes[sizeof(Field)] = {};
    if (seen++ == wanted) {
      bytes[0] = 1;
      print = print_element<Field>;
    }
    return *reinterpret_cast<Field*>(bytes);
  }
};

template <typename Element, size_t... Places>
void print_fields(const unsigned char* bytes, std::index_sequence<Places...>) {
  for (size_t field = 0; field < sizeof...(Places); ++field) {
    FieldFinder finder{field};
    alignas(Element) unsigned char marked[sizeof(Element)] = {};
    // In place, since a copy would bring its padding's garbage along.
    new (marked) Element{(void(Places), AnyField<FieldFinder>{finder})...};
    size_t offset = 0;
    while (offset + 1 < sizeof marked && marked[offset] == 0) ++offset;
    printf(field == 0 ? "{" : ", ");
    finder.print(bytes + offset);
  }
  printf("}");
}

template <typename Element, typename = void>
constexpr bool has_x = false;

template <typename Element>
constexpr bool has_x<Element, decltype(void(std::declval<Element>().x))> = true;

template <typename Element>
void print_element(const void* place) {
  const Element& element = *static_cast<const Element*>(place);
  const auto* bytes = static_cast<const unsigned char*>(place);
  if constexpr (std::is_unsigned_v<Element>) {
    printf("%llu", static_cast<unsigned long long>(element));
  } else if constexpr (std::is_integral_v<Element> || std::is_enum_v<Element>) {
    printf("%lld", static_cast<long long>(element));
  } else if constexpr (std::is_floating_point_v<Element>) {
    printf("%.*g", sizeof element == 4 ? 7 : 15, static_cast<double>(element));
  } else if constexpr (std::is_pointer_v<Element>) {
    printf("%p", element);
  } else if constexpr (std::is_aggregate_v<Element> && is_made_of_numbers<Element>()) {
    print_fields<Element>(bytes, std::make_index_sequence<field_count<Element>()>());
  } else if constexpr (std::is_constructible_v<float, Element>) {
    printf("%.4g", static_cast<float>(element));
  } else if constexpr (has_x<Element>) {  // A vector that has constructors, such as half2.
    for (size_t offset = 0; offset < sizeof element; offset += sizeof element.x) {
      printf(offset == 0 ? "{" : ", ");
      print_element<decltype(Element::x)>(bytes + offset);
    }
    printf("}");
  } else {
    for (size_t offset = 0; offset < sizeof element; ++offset) printf("%02x", bytes[offset]);
  }
}

/// An array on the device, and its copy on the host. Both last until the program ends.
template <typename Element>
class Buffer {
 public:
  Buffer(const char* name, std::initializer_list<double> sizes) : name_(name) {
    for (const double size : sizes) {
      if (size < 0) warplab_refuse_buffer("its size is negative");
      if (size > INT_MAX || count_ * size > INT_MAX)
        warplab_refuse_buffer("it has more than 2,147,483,647 elements");
      if (size != static_cast<int>(size)) warplab_refuse_buffer("its size is not a whole number");
      count_ *= size;
      columns_ = size;
    }
    has_rows_ = sizes.size() > 1;
    if (cudaMalloc(&device, bytes()) != cudaSuccess) exit(EXIT_FAILURE);
    warplab_name_buffer(device, name);
    host_ = static_cast<Element*>(aligned_alloc(alignof(Element), bytes()));
  }

  /// `value` takes an element's index, row and column.
  template <typename Function>
  void fill(Function value) {
    for (int at = 0; at < count_; ++at)
      new (host_ + at) Element(element_of<Element>(value(at, at / columns_, at % columns_)));
    copy_in(host_, bytes());
  }

  void fill_at_random(uint64_t seed) {
    Random source{seed * 0x9e3779b97f4a7c15u};
    fill([&](int, int, int) { return element_from<Element>(source); });
  }

  void clear() { cudaMemset(device, 0, bytes()); }

  /// As in C, what the list leaves out is zero.
  void fill_from(const void* list, size_t list_bytes) {
    if (list_bytes > bytes())
      warplab_refuse_buffer("its list has more values than it has room for");
    clear();
    copy_in(list, list_bytes);
  }

  /// A value that comes from unwritten memory is a fault once it reaches the host.
  void fetch() {
    if (count_ == 0) return;
    if (warplab_is_unwritten(device, bytes())) return warplab_note_unwritten(name_);
    cudaMemcpy(host_, device, bytes(), cudaMemcpyDeviceToHost);
  }

  /// The first `most` elements, or as many of each of the first `most` rows.
  void print(long long most) const {
    const long long rows = count_ == 0 ? 1 : count_ / columns_;
    for (long long row = 0; row < rows && row < most; ++row) {
      printf(has_rows_ ? "%s[%lld] =" : "%s =", name_, row);
      for (long long column = 0; column < columns_ && column < most && count_ != 0; ++column) {
        const long long at = row * columns_ + column;
        printf(" ");
        if (warplab_is_unwritten(device + at, sizeof(Element))) {
          printf("?");
        } else {
          print_element<Element>(host_ + at);
        }
      }
      printf(columns_ > most ? " ...\n" : "\n");
    }
    if (rows > most) printf("...\n");
  }

  Element* device = nullptr;

 private:
  size_t bytes() const { return count_ * sizeof(Element); }

  void copy_in(const void* from, size_t size) {
    cudaMemcpy(device, from, size, cudaMemcpyHostToDevice);
  }

  const char* name_;
  Element* host_ = nullptr;
  long long count_ = 1;
  int columns_ = 1;
  bool has_rows_ = false;
};

/// After a fault that aborts a kernel, a GPU runs nothing more.
inline void wait_or_stop() {
  if (cudaDeviceSynchronize() != cudaSuccess) exit(EXIT_FAILURE);
}

}  // namespace warplab

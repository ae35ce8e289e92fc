// Moodle's grading worksheet: a row for each participant, with headings in the teacher's language.
#include <algorithm>

#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/sheet.hpp"
#include "model/error.hpp"

namespace warplab::gradebooks {
namespace {

constexpr std::size_t longest_status = 1000;

/// The columns that have a known heading in English, German, Spanish, French, Italian or
/// Portuguese.
struct WorksheetColumns {
  std::optional<std::size_t> identifier, name, group, grade, maximum, changeable, comment, status;
  std::vector<std::optional<std::size_t>> other_ids;
};

WorksheetColumns worksheet_columns(const Table& table) {
  return {table.column({"Identifier", "Identificador", "Identifiant", "Identificativo", "ID"}),
          table.column({"Full name", "Vollständiger Name", "Nombre completo", "Nom complet",
                        "Nome completo", "Nome"}),
          table.column({"Group", "Gruppe", "Grupo", "Groupe", "Gruppo"}),
          table.column(
              {"Grade", "Bewertung", "Calificación", "Note", "Valutazione", "Avaliação", "Nota"}),
          table.column({"Maximum grade", "Bestwertung", "Calificación máxima", "Note maximale",
                        "Valutazione massima", "Nota máxima"}),
          table.column({"Grade can be changed", "Bewertung kann geändert werden",
                        "La calificación puede ser cambiada", "La note peut être modifiée",
                        "La valutazione può essere cambiata", "A nota pode ser alterada"}),
          table.column({"Feedback comments", "Feedback als Kommentar",
                        "Comentarios de retroalimentación", "Feedback par commentaires", "Commenti",
                        "Comentários de feedback"}),
          table.column({"Status", "Estado", "Estatus", "Statut", "Stato"}),
          {table.column({"Email address", "E-Mail-Adresse", "Dirección de correo",
                         "Adresse de courriel", "Indirizzo email", "E-mail"}),
           table.column({"ID number", "ID-Nummer"}), table.column({"Username", "Anmeldename"})}};
}

}  // namespace

std::string participant_number(const std::string& identifier) {
  const std::size_t start = identifier.find_first_of("0123456789");
  if (start == 0 || start == std::string::npos || !is_digits(identifier.substr(start))) return {};
  return identifier.substr(start);
}

bool has_moodle_header(const Table& table) {
  const WorksheetColumns columns = worksheet_columns(table);
  if (columns.identifier && (columns.grade || columns.maximum)) return true;
  // In another language, the first participant shows where the table starts.
  constexpr std::size_t fewest_columns = 5;
  return !table.rows.empty() && table.header.cells.size() >= fewest_columns &&
         participant_number(cell_text(table.header, 0)).empty() &&
         !participant_number(cell_text(table.rows.front(), 0)).empty();
}

Sheet moodle_sheet(const Table& table, const ColumnChoice& choice) {
  const WorksheetColumns columns = worksheet_columns(table);
  const std::optional<std::size_t> grade =
      columns.grade ? columns.grade : table.column({choice.column});
  if (!grade) {
    throw Error(
        "it looks like a Moodle worksheet, but no heading means \"Grade\" in a language that "
        "warplab knows. Give that heading with --column, or download the worksheet in English");
  }
  Sheet sheet{Platform::moodle, *grade, columns.comment};
  const std::size_t maximum_column = columns.maximum.value_or(*grade + 1);
  sheet.maximum_column = maximum_column;
  if (!columns.changeable)
    sheet.warnings.emplace_back("No column tells which grades are locked. Moodle will skip those.");
  for (const CsvRow& row : table.rows) {
    Entry entry{row, cell_text(row, columns.name)};
    const std::string identifier = cell_id(row, columns.identifier.value_or(0));
    entry.own_id = is_digits(identifier) ? identifier : participant_number(identifier);
    if (entry.own_id.empty() && entry.name.empty()) continue;
    for (const auto column : columns.other_ids) entry.other_ids.push_back(cell_id(row, column));
    entry.group = cell_text(row, columns.group);
    entry.status = moodle_status(cell_text(row, columns.status).substr(0, longest_status));
    if (!columns.maximum && table.column({"Scale", "Skala", "Escala", "Barème", "Scala"}))
      throw Error("the assignment is graded on a scale. Give it points, and download it again");
    entry.maximum = cell_maximum(row, maximum_column);
    if (!entry.maximum && entry.own_id.empty()) continue;
    if (!entry.maximum) throw Error("line {} has no maximum grade", row.line);
    const std::string changeable = folded_name(cell_text(row, columns.changeable));
    for (const char* no : {"no", "nein", "non", "nao", "false"}) {
      if (changeable == no) entry.kept = "has a locked grade";
    }
    sheet.entries.push_back(entry);
  }
  return sheet;
}

}  // namespace warplab::gradebooks

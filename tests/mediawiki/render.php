<?php
// Prints each wikitext page of a wiki as JSON: its HTML, and what it links to that does not exist.

require_once getenv('MW_INSTALL_PATH') . '/maintenance/Maintenance.php';

class RenderPages extends Maintenance {
  public function execute() {
    $services = MediaWiki\MediaWikiServices::getInstance();
    $pages = [];
    foreach ($this->getDB(DB_REPLICA)->selectFieldValues('page', 'page_id') as $id) {
      $page = $services->getWikiPageFactory()->newFromID($id);
      $title = $page->getTitle();
      $only = getenv('ONLY_PAGE');
      if ($page->getContentModel() !== CONTENT_MODEL_WIKITEXT || ($only && $only !== $title->getPrefixedText())) continue;
      $output = $services->getParser()->parse($page->getContent()->getText(), $title, ParserOptions::newFromAnon());
      $missing = [];
      foreach ([$output->getLinks(), $output->getTemplates()] as $links) {
        foreach ($links as $namespace => $targets) {
          foreach (array_keys($targets, 0) as $name) $missing[] = Title::makeTitle($namespace, $name)->getPrefixedText();
        }
      }
      // MediaWiki files a page with an error under a tracking category, which has no page either.
      foreach ($output->getCategoryNames() as $name) {
        if (!Title::makeTitle(NS_CATEGORY, $name)->exists()) $missing[] = "Category:$name";
      }
      $pages[$title->getPrefixedText()] = [
        'html' => $output->getText(['enableSectionEditLinks' => false]),
        'missing' => $missing,
        'warnings' => $output->getWarnings(),
        'outside' => count($output->getExternalLinks()) + count($output->getInterwikiLinks()),
      ];
    }
    echo json_encode($pages);
  }
}

$maintClass = RenderPages::class;
require_once RUN_MAINTENANCE_IF_MAIN;

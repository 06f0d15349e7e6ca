import java.io.*;
import org.semanticweb.elk.owlapi.ElkReasonerFactory;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.io.FileDocumentSource;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.reasoner.*;

/** OUT FILE: writes ELK's direct taxonomy. The benchmark's files have no imports, and none may be fetched. */
public class ElkClassify {
    public static void main(String[] args) throws Exception {
        OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
        manager.getIRIMappers().add(iri -> { throw new IllegalStateException("import of " + iri); });
        OWLDocumentFormat syntax = args[1].endsWith(".obo") ? new OBODocumentFormat() : new FunctionalSyntaxDocumentFormat();
        OWLOntology ontology = manager.loadOntologyFromOntologyDocument(
            new FileDocumentSource(new File(args[1]), syntax),
            new OWLOntologyLoaderConfiguration().setLoadAnnotationAxioms(false));
        long began = System.nanoTime();
        OWLReasoner reasoner = new ElkReasonerFactory().createReasoner(ontology);
        reasoner.precomputeInferences(InferenceType.CLASS_HIERARCHY);
        System.out.println("reasoning " + (System.nanoTime() - began) / 1e9);
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new FileWriter(args[0])))) {
            ontology.classesInSignature().forEach(lower -> {
                reasoner.getSuperClasses(lower, true).entities().forEach(upper -> out.println(line(lower, upper)));
                reasoner.getEquivalentClasses(lower).entities().forEach(same -> out.println(line(lower, same)));
            });
        }
        System.exit(0);
    }

    static String line(OWLClass lower, OWLClass upper) {
        return "SubClassOf(<" + lower.getIRI() + "> <" + upper.getIRI() + ">)";
    }
}
